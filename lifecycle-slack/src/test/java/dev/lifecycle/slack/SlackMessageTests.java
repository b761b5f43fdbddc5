package dev.lifecycle.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.JsonObject;
import com.slack.api.app_backend.slash_commands.payload.SlashCommandPayload;
import com.slack.api.methods.MethodsClient;
import com.slack.api.model.event.ReactionAddedEvent;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.FakeSlack;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlackMessageTests extends SlackFixture {

    private static final Chat DIRECT = Chat.of("D7");

    @Test
    void aMentionIsAnsweredOnceInItsThreadWhichHasItsOwnScene() {
        run(echo().onCommand("ask", context -> Move.enter("ask", "name", "").reply("Name?"))
                .scene(Scene.named("ask", String.class)
                        .step("name", (context, state) -> Move.exit().reply("Hello, " + context.text()))));

        String thread = slack.mention(ANN_IN_CHANNEL, "/ask");
        BotMessage question = channel.nextReply();
        channel.send("outside");
        BotMessage outside = channel.nextReply();
        slack.reply(ANN_IN_CHANNEL, thread, "Ann");
        BotMessage greeting = channel.nextReply();

        channel.expectNoReply();
        assertThat(List.of(question, outside, greeting))
                .map(message ->
                        message.text() + " " + json(message).path("thread_ts").asText())
                .containsExactly("Name? " + thread, "outside ", "Hello, Ann " + thread);
    }

    @Test
    void aUsersMentionsComeAsTextAndGoBackAsText() {
        run(echo());

        slack.push("""
                {"type":"message","channel":"C9","user":"U7","ts":"1700000000.000001",
                 "text":"<!channel> <@U8> <#C1|ops> &lt;!here&gt; &amp;lt; <http://a.example|a.example> <https://b.example|see>"}""");

        BotMessage reply = channel.nextReply();
        assertThat(reply.text()).isEqualTo("@channel @U8 #ops <!here> &lt; a.example see (https://b.example)");
        assertThat(json(reply).path("blocks").findValuesAsText("type"))
                .containsExactly("rich_text", "rich_text_section", "text");
        assertThat(slack.calls("chat.postMessage").get(0))
                .containsEntry("parse", "none")
                .doesNotContainKey("link_names");
        assertThat(json(reply).path("text").asText()).doesNotContain("<", ">");
    }

    @Test
    void aFileThatTheBotHasSharedIsNotAnswered() {
        run(Plugin.named("any")
                .on(Trigger.message(), context -> "From " + context.sender().id()));

        slack.push("""
                {"type":"message","subtype":"file_share","channel":"D7","user":"U0BOT","ts":"1700000000.000001","files":[{"id":"F1"}]}""");

        ann.send("hello").expectReply("From U7").expectNoReply();
    }

    @Test
    void formattingBecomesRichText() {
        run(echo()).messenger().send(DIRECT, Reply.markdown("**a [b](https://b.example)**\n\n```\nc\n```"));

        JsonNode containers = json(ann.nextReply()).at("/blocks/0/elements");

        assertThat(containers.at("/0/elements/0/style/bold").asBoolean()).isTrue();
        assertThat(containers.at("/0/elements/1/url").asText()).isEqualTo("https://b.example");
        assertThat(containers.at("/0/elements/1/style/bold").asBoolean()).isTrue();
        assertThat(containers.at("/1/type").asText()).isEqualTo("rich_text_preformatted");
    }

    @Test
    void limitsAndOutagesAreWaitedOutInOrder() {
        run(echo());
        slack.failNext("chat.postMessage", 429, "ratelimited");
        slack.failNext("chat.postMessage", 503, "service_unavailable");
        slack.failNext("chat.postMessage", 200, "token_expired");

        ann.send("1")
                .send("2")
                .send("3")
                .expectReply("1")
                .expectReply("2")
                .expectReply("3")
                .expectNoReply();

        assertThat(slack.calls("chat.postMessage")).hasSize(6);
    }

    @Test
    void aBurstIsPacedSoThatSlackRefusesNothing() {
        run(echo());

        IntStream.range(0, 11).forEach(number -> ann.send("m" + number));

        IntStream.range(0, 11).forEach(number -> ann.expectReply("m" + number));
        assertThat(slack.rateLimited()).isZero();
    }

    @Test
    void aMessageWhoseAnswerIsLostIsSentFiveTimesAtMost() {
        Bot bot = run(echo());
        IntStream.range(0, 6).forEach(number -> slack.failNext("chat.postMessage", 0, ""));

        CompletableFuture<SentMessage> sent = bot.messenger().send(DIRECT, "again");
        Waits.until(() -> {
            kit.advance(Duration.ofSeconds(1));
            return sent.isDone();
        });

        assertThat(reasonOf(sent)).isEqualTo(MessageFailed.Reason.UNKNOWN_FATE);
        assertThat(slack.calls("chat.postMessage")).hasSize(5);
    }

    @Test
    void aChannelThatTheAppHasLeftIsGone() {
        slack.leave(-9);

        assertThat(reasonOf(run(echo()).messenger().send(Chat.of("C9"), "hello")))
                .isEqualTo(MessageFailed.Reason.CHAT_GONE);
    }

    private MessageFailed.Reason reasonOf(CompletableFuture<SentMessage> send) {
        var adapter = new SlackAdapter(optionsFor(slack));
        return send.handle((sent, failure) -> adapter.reasonOf(Failures.unwrap(failure)))
                .join();
    }

    @Test
    void aLongMessageIsEditedToAShortOneAndDeleted() {
        SentMessage sent =
                run(echo()).messenger().send(Chat.of("U7"), "&".repeat(5000)).join();
        BotMessage first = ann.nextReply();
        BotMessage second = ann.nextReply();

        sent.edit("&".repeat(3000)).join().delete().join();

        ann.expectEdit("&".repeat(3000)).expectDeletion(second).expectDeletion(first);
    }

    @Test
    void aLongReplyThatMeetsTheLimitIsStoredAndNoPartRepeats() {
        List<String> parts = IntStream.range(0, 12)
                .mapToObj(number -> Character.toString('a' + number).repeat(4000))
                .toList();
        Bot bot = run(echo().onCommand("long", context -> String.join("", parts)));

        ann.send("/long");

        Waits.until(
                () -> bot.accounts().get(0).inbox().outcomes().values().stream().anyMatch(count -> count > 0));
        assertThat(slack.calls("chat.postMessage")).hasSizeLessThan(parts.size());
        parts.forEach(ann::expectReply);
        ann.expectNoReply();
    }

    @Test
    void aDraftGrowsInPlace() {
        var shown = new CountDownLatch(1);
        run(echo().onCommand("stream", context -> {
            Draft draft = context.draft().push("One");
            shown.await();
            draft.push(" two");
            return null;
        }));

        ann.send("/stream").expectReply("One");
        shown.countDown();

        ann.expectEdit("One two").expectNoReply();
    }

    @Test
    void keysNoticesAndManyRowsOfButtonsWork() {
        List<Button> many = IntStream.range(0, 60)
                .mapToObj(number -> Button.of("B" + number, "pick"))
                .toList();
        Bot bot = run(echo().on(Trigger.button("pick"), context -> {
            context.answer("Picked");
            return null;
        }));

        bot.messenger().send(DIRECT, Reply.text("Many").rows(many, 1));
        ann.expectReply("Many").press("B59").expectNotice("Picked");
        bot.messenger().send(DIRECT, Reply.text("Sure?").keyRow("Yes", "No"));
        ann.expectReply("Sure?").press("Yes").expectReply("Yes");

        assertThatThrownBy(() -> bot.messenger()
                        .send(DIRECT, Reply.text("x").row(Button.of("l".repeat(76), "pick")))
                        .join())
                .hasMessageContaining("Slack allows 75 characters");
    }

    @Test
    void aCommandWhereTheAppIsNoMemberIsAnsweredByAResponseUrlThatIsNeverStored() {
        run(Plugin.named("peek")
                .onCommand(
                        "peek",
                        context -> new String(context.update().payload(), UTF_8)
                                + context.update()
                                + context.get(SlashCommandPayload.class)
                                + context.get(JsonObject.class)));
        slack.leave(-9);

        BotMessage answer = channel.send("/peek").nextReply();

        assertThat(json(answer).path("response_type").asText()).isEqualTo("ephemeral");
        assertThat(answer.text()).contains("/peek").doesNotContain("/respond/", "verification-token");
    }

    @Test
    void filesGoBothWaysButTheTokenGoesToNoOtherServer() throws IOException {
        run(Plugin.named("files").on(Trigger.message(), context -> {
            try {
                byte[] content = context.read((Content.File) context.update().content());
                return Reply.text("Here").with(Media.document("copy.txt", content));
            } catch (SlackException refusal) {
                return refusal.getMessage();
            }
        }));

        JsonNode copy = json(ann.sendDocument("a.txt", "content".getBytes(UTF_8))
                        .nextReply())
                .at("/files/0");
        ann.expectReply("Here");
        assertThat(copy.path("name").asText()).isEqualTo("copy.txt");
        assertThat(copy.path("content").binaryValue()).asString(UTF_8).isEqualTo("content");

        try (FakeSlack other = FakeSlack.start()) {
            slack.shareExternalFile(ANN, URI.create(other.apiUrl() + "auth.test"));
            ann.expectReplyContaining("does not lead to Slack");
            assertThat(other.calls("auth.test")).isEmpty();
        }
    }

    @Test
    void anyOtherEventReachesItsHandlerInTheSdksForm() {
        run(Plugin.named("reactions")
                .on(
                        Trigger.update("reaction_added"),
                        context -> context.get(ReactionAddedEvent.class).getReaction() + " "
                                + context.get(MethodsClient.class)
                                        .authTest(request -> request)
                                        .getTeamId()));

        slack.push("""
                {"type":"reaction_added","user":"U7","reaction":"tada","item":{"type":"message","channel":"D7","ts":"1.000001"}}""");

        ann.expectReply("tada T0TEST");
    }

    @Test
    void aSecondTapOnAPrivateAnswerThatHasBeenReplacedIsIgnored() {
        run(Plugin.named("orders")
                .onCommand("order", context -> Reply.text("Sure?").row(Button.of("Yes", "yes")))
                .on(Trigger.button("yes"), context -> Reply.text("Ordered").replacing()));

        channel.send("/order").expectReply("Sure?");
        channel.press("Yes").expectReply("Ordered");
        channel.press("Yes");
        channel.send("/order").expectReply("Sure?");
        channel.press("Yes").expectReply("Ordered");

        assertThat(slack.calls("chat.postEphemeral")).hasSize(4);
    }

    @Test
    void aSlashCommandInAChannelIsAnsweredPrivatelyUnlessTheHandlerOptsOut() {
        run(Plugin.named("secrets")
                .onCommand("secret", context -> {
                    context.messenger().enqueue(context.chat(), "By messenger");
                    return Reply.text("By reply").row(Button.of("More", "more"));
                })
                .on(Trigger.button("more"), context -> Reply.text("By press").replacing())
                .onCommand("draft", context -> context.draft().push("By draft"))
                .onCommand("file", context -> {
                    Reply file = Reply.of(Media.document("secret.txt", new byte[1]));
                    return catchThrowable(() -> context.reply(file).join()).getMessage();
                })
                .onCommand("all", context -> context.messenger().publicly().send(context.chat(), "For all")));

        channel.send("/secret").expectReply("By messenger").expectReply("By reply");
        channel.press("More").expectReply("By press");
        channel.send("/draft").expectReply("By draft");
        channel.send("/file").expectReplyContaining("the whole channel would see it");
        channel.send("/all").expectReply("For all");

        assertThat(slack.calls("chat.postEphemeral")).hasSize(5).allMatch(call -> "U7".equals(call.get("user")));
        assertThat(slack.calls("chat.postMessage"))
                .map(call -> call.get("text"))
                .containsExactly("For all");
    }
}
