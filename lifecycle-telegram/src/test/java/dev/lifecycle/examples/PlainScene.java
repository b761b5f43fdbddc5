package dev.lifecycle.examples;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Content;
import java.time.Duration;

public final class PlainScene {

    private PlainScene() {}

    public static Plugin plugin() {
        Scene<Void> avatar = Scene.named("avatar", Void.class)
                .onEnter("photo", (context, none) -> "Send me a photo.")
                .step(Trigger.step("photo").content(Content.Photo.class), (context, none) -> {
                    byte[] image = context.read(context.get(Content.Photo.class));
                    return Move.exit().reply("Got " + image.length + " bytes.");
                })
                .everyStep(Trigger.command("cancel"), (context, none) -> Move.exit())
                .expireAfter(Duration.ofMinutes(5))
                .onExpiry((context, none) -> "Another time, then.");
        return Plugin.named("profile").scene(avatar).onCommand("avatar", context -> Move.enter("avatar", "photo"));
    }
}
