package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.telegram.telegrambots.meta.api.methods.AnswerInlineQuery;
import org.telegram.telegrambots.meta.api.objects.chatmember.ChatMemberUpdated;
import org.telegram.telegrambots.meta.api.objects.inlinequery.InlineQuery;
import org.telegram.telegrambots.meta.api.objects.inlinequery.inputmessagecontent.InputTextMessageContent;
import org.telegram.telegrambots.meta.api.objects.inlinequery.result.InlineQueryResultArticle;
import org.telegram.telegrambots.meta.api.objects.message.Message;

/** What the kit's users do arrives in the shapes that Telegram's own classes read. */
class KitActionTests extends ConversationFixture {

    @Test
    void inPrivacyModeOnlyRepliesArriveUntilTheBotIsAnAdmin() {
        telegram.setPrivacyMode(true);
        plugin.onCommand("echo", context -> context.argumentText()).onMessage(context -> {
            Message quoted = context.get(Message.class).getReplyToMessage();
            return quoted == null ? "heard" : "re " + quoted.getText();
        });
        start();
        Conversation inGroup = ann.in(kit.newGroup());
        BotMessage first = inGroup.send("/echo one").nextReply();

        inGroup.send("hello").expectNoReply().reply("yes").expectReply("re one");
        inGroup.send("/echo two").expectReply("two").replyTo(first, "no").expectReply("re one");
        telegram.makeAdmin(inGroup.chatId(), telegram.botId());
        inGroup.send("hello").expectReply("heard");
    }

    @Test
    void anAdminIsOneInTheirGroupOnly() {
        plugin.on(Trigger.command("ban").require(Policy.chatAdmin()), context -> "banned");
        start();

        ann.in(kit.newGroup()).asAdmin().send("/ban").expectReply("banned");
        ann.in(kit.newGroup()).send("/ban").expectReplyContaining("not allowed");
    }

    @Test
    void aUserWhoBlocksTheBotIsReportedAndGetsNothing() {
        List<String> statuses = new CopyOnWriteArrayList<>();
        plugin.onUpdate(
                "my_chat_member",
                context -> statuses.add(
                        context.get(ChatMemberUpdated.class).getNewChatMember().getStatus()));
        start();

        ann.block();
        assertThatThrownBy(() -> bot.messenger().send(chatOf(ann), "lost").join())
                .hasMessageContaining("blocked by the user");
        ann.unblock();
        bot.messenger().send(chatOf(ann), "welcome back");

        ann.expectReply("welcome back").expectNoReply();
        assertThat(statuses).containsExactly("kicked", "member");
    }

    @Test
    void anAdminBotHearsOfAJoinAsAChangeOfMembershipToo() {
        plugin.onUpdate(
                "chat_member",
                context -> context.get(ChatMemberUpdated.class)
                        .getNewChatMember()
                        .getUser()
                        .getFirstName());
        start();
        Waits.until(telegram::isPollParked);
        long group = kit.newGroup();
        ann.in(group).join().expectNoReply();
        telegram.makeAdmin(group, telegram.botId());

        ann.in(group).join().expectReply("Ann");
    }

    @Test
    void anInlineQueryGetsItsResults() {
        plugin.onUpdate("inline_query", context -> {
            InlineQuery query = context.get(InlineQuery.class);
            var article =
                    new InlineQueryResultArticle("1", "About " + query.getQuery(), new InputTextMessageContent("text"));
            return context.get(TelegramApi.class).execute(new AnswerInlineQuery(query.getId(), List.of(article)));
        });
        start();

        ann.inlineQuery("tea").expectResults("About tea");
        assertThatThrownBy(() -> ann.inlineQuery("tea").expectResults("About coffee"))
                .hasMessageContaining("[About tea]");
    }
}
