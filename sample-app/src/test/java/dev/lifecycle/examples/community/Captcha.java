package dev.lifecycle.examples.community;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnExpiry;
import dev.lifecycle.spring.OnJoin;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.telegram.client.TelegramApi;
import org.springframework.stereotype.Component;
import org.telegram.telegrambots.meta.api.methods.groupadministration.BanChatMember;

@Component
@BotScene(value = "captcha", expireAfter = "1m")
class Captcha {

    @OnJoin
    Move ask(Sender member) {
        Reply question = Reply.text(member.name() + ", press within a minute.").row(Button.of("I am human", "human"));
        return Move.enter("captcha", "press").reply(question);
    }

    @OnStep(buttons = "human")
    Move press(ButtonPayload button, Sender member, UpdateContext context) {
        context.answer("Thank you.");
        return Move.exit().reply(Reply.text("Welcome, " + member.name() + "!").replacing());
    }

    @OnExpiry
    void ban(Chat group, Sender member, TelegramApi api) {
        api.execute(new BanChatMember(group.id(), Long.valueOf(member.id())));
    }
}
