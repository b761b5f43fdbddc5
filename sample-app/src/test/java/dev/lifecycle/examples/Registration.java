package dev.lifecycle.examples;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.EveryStep;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnEnter;
import dev.lifecycle.spring.OnExpiry;
import dev.lifecycle.spring.OnStep;

@BotScene(value = "registration", state = Registration.Form.class, expireAfter = "30m")
class Registration {

    record Form(String name, String phone) {}

    @OnCommand
    Move register() {
        return Move.enter("registration", "name");
    }

    @OnEnter("name")
    String askName() {
        return "Your name?";
    }

    @OnStep
    Move name(String name) {
        return Move.next("phone", new Form(name, ""));
    }

    @OnEnter("phone")
    Reply askPhone(Form form) {
        return Reply.text("Your number, " + form.name() + "?").row(Button.of("Back", "back"));
    }

    @OnStep("phone")
    Move sharedPhone(Form form, Content.Contact contact) {
        return Move.next("plan", new Form(form.name(), contact.phoneNumber()));
    }

    @OnStep("phone")
    Move typedPhone(Form form, String phone) {
        return Move.next("plan", new Form(form.name(), phone));
    }

    @OnEnter("plan")
    Reply askPlan() {
        return Reply.text("Which plan?")
                .row(Button.of("Free", "free"), Button.of("Pro", "pro"), Button.of("Back", "back"));
    }

    @OnStep(buttons = {"free", "pro"})
    Move plan(Form form, ButtonPayload button) {
        return Move.exit().reply(form.name() + " (" + form.phone() + ") is on " + button.name() + ".");
    }

    @EveryStep
    @OnButton
    Move back() {
        return Move.back();
    }

    @EveryStep
    @OnCommand
    Move cancel() {
        return Move.exit().reply("Cancelled.");
    }

    @OnExpiry
    String expired() {
        return "Time is up. Send /register to begin again.";
    }
}
