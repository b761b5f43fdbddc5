package dev.lifecycle.examples.community;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.EveryStep;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnEnter;
import dev.lifecycle.spring.OnExpiry;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.Require;
import org.springframework.stereotype.Component;

@Component
@Require("private")
@BotScene(value = "sign-up", state = SignUp.Form.class, expireAfter = "10m")
class SignUp {

    record Form(String name) {}

    @OnCommand(description = "Sign up")
    Move start() {
        return Move.enter("sign-up", "name");
    }

    @OnEnter("name")
    Reply askName() {
        return Reply.text("Your name?").keyRow("Cancel");
    }

    @OnStep
    Move name(String name) {
        return Move.next("phone", new Form(name));
    }

    @OnEnter("phone")
    Reply askPhone(Form form) {
        return Reply.text("Your number, " + form.name() + "?")
                .keyRow(ReplyKey.contact("Share my number"))
                .keyRow("Back", "Cancel");
    }

    @OnStep
    Move phone(Form form, Content.Contact contact, Sender sender) {
        if (!sender.id().equals(contact.userId())) {
            throw new UserError("Please share your own number.");
        }
        return Move.exit()
                .reply(Reply.text("Welcome, " + form.name() + "! See /plans.").removeKeys());
    }

    @EveryStep
    @OnMessage("^Back$")
    Move back() {
        return Move.back();
    }

    @EveryStep
    @OnMessage("^Cancel$")
    Move cancel() {
        return Move.exit().reply(Reply.text("Cancelled.").removeKeys());
    }

    @OnExpiry
    Reply expired() {
        return Reply.text("Time is up. Send /start to begin again.").removeKeys();
    }
}
