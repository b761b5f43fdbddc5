package dev.lifecycle.examples;

import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.spring.OnJoin;
import dev.lifecycle.spring.OnMessage;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

class Reception {

    private final Scenes scenes;

    Reception(Scenes scenes) {
        this.scenes = scenes;
    }

    @OnMessage
    String document(Content.Document document, UpdateContext context) throws IOException {
        byte[] bytes = context.read(document);
        return document.name() + " has " + bytes.length + " bytes.";
    }

    @OnJoin
    String welcome(Sender member) {
        return "Welcome, " + member.name() + "!";
    }

    CompletableFuture<Void> registeredOnTheWebsite(String userId) {
        return scenes.end("registration", Chat.of(userId), userId);
    }
}
