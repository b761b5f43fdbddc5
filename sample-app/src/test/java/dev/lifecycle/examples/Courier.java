package dev.lifecycle.examples;

import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.OnUpdate;
import dev.lifecycle.spring.Typing;
import java.time.Duration;
import org.springframework.stereotype.Component;

@Component
class Courier {

    @OnCommand
    Reply deliver() {
        return Reply.text("Where to?").keyRow(ReplyKey.location("Here")).keyRow("I'll collect it");
    }

    @OnMessage
    Reply address(Content.Location place) {
        return Reply.text("On our way.").removeKeys();
    }

    @OnCommand
    Reply code() {
        return Reply.text("The door code is 4711.").quoting().silent().deleteAfter(Duration.ofMinutes(5));
    }

    @OnCommand
    @Typing
    void track(UpdateContext context) {
        context.reply("Looking…").thenAccept(sent -> sent.edit("Two stops away."));
    }

    @OnUpdate("guest_message")
    String guest() {
        return "Write to me to order.";
    }
}
