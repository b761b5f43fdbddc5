package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MethodTests extends FakeTelegramFixture {

    @Test
    void onlyTheRightTokenAndAKnownMethodPass() {
        assertThat(call("GETME", "{}").at("/result/username").asText()).isEqualTo(telegram.username());
        assertThat(post("/bot1:other/getMe", "text/plain", "").join().statusCode())
                .isEqualTo(401);
        assertThat(post("/botnone/getMe", "text/plain", "").join().body()).contains("invalid token specified");
        assertThat(post("/other", "text/plain", "").join().statusCode()).isEqualTo(404);
        assertThat(refusal("frobnicate", "{}")).isEqualTo("Not Found: method not found");
        assertThat(telegram.calls("getMe")).hasSize(3);
    }

    @Test
    void badMessagesAreRefusedAndNotCountedAsSent() {
        assertThat(refusal("sendMessage", "{'text':'a'}")).endsWith("chat_id is empty");
        assertThat(refusal("sendMessage", "{'chat_id':'x','text':'a'}")).endsWith("chat not found");
        assertThat(refusal("sendMessage", "{'chat_id':1,'text':' '}")).endsWith("text is empty");
        assertThat(refusal("sendMessage", "{'chat_id':1,'text':'" + "a".repeat(4097) + "'}"))
                .endsWith("too long");
        String keyboard = "{'inline_keyboard':[[{'text':'b','callback_data':'" + "\u00e9".repeat(33) + "'}]]}";
        assertThat(refusal("sendMessage", "{'chat_id':1,'text':'a','reply_markup':" + keyboard + "}"))
                .endsWith("BUTTON_DATA_INVALID");
        assertThat(telegram.sent()).isEmpty();
        assertThat(telegram.calls("sendMessage")).hasSize(5);
    }

    @Test
    void eachFamilyOfMethodsHasItsKindOfResult() {
        assertThat(call("sendDice", "{'chat_id':1}").at("/result/chat/id").asInt())
                .isOne();
        assertThat(call("sendMediaGroup", "{'chat_id':1,'media':[{},{}]}").get("result"))
                .hasSize(2);
        assertThat(call("editMessageText", "{'chat_id':1,'message_id':8,'text':'b'}")
                        .at("/result/message_id")
                        .asInt())
                .isEqualTo(8);
        assertThat(call("sendChatAction", "{'chat_id':1}").get("result")).hasToString("true");
        assertThat(call("answerCallbackQuery", "{}").get("result")).hasToString("true");
        assertThat(telegram.sent()).extracting(ApiCall::method).containsExactly("sendDice", "sendMediaGroup");
    }

    @Test
    void formsAndQueriesAreReadAndTheirTextStaysText() {
        post(path("sendmessage?chat_id=4"), "application/x-www-form-urlencoded", "text=%5B+1%5D+&entities=%5B%5D")
                .join();
        assertThat(telegram.awaitTexts(4, 1)).containsExactly("[ 1] ");
        assertThat(telegram.sent().get(0).parameters().get("entities").isArray())
                .isTrue();
    }

    @Test
    void anUploadCanBeDownloaded() {
        String body = String.join(
                "\r\n",
                "--b",
                "Content-Disposition: form-data; name=\"chat_id\"\r\n\r\n4",
                "--b",
                "Content-Disposition: form-data; name=\"document\"; filename=\"a.txt\"\r\n\r\nhello",
                "--b--\r\n");
        String sent = post(path("sendDocument"), "multipart/form-data; boundary=b", body)
                .join()
                .body();
        assertThat(telegram.sent().get(0).files().get("document").content()).isEqualTo("hello".getBytes(UTF_8));

        String id = FakeJson.parse(sent).at("/result/document/file_id").asText();
        String file = call("getFile", "{'file_id':'" + id + "'}")
                .at("/result/file_path")
                .asText();
        assertThat(post("/file" + path(file), "text/plain", "").join().body()).isEqualTo("hello");
        assertThat(refusal("getFile", "{'file_id':'" + telegram.addFile(new byte[21 << 20]) + "'}"))
                .endsWith("file is too big");
    }

    @Test
    void anInterceptorReplacesTheAnswer() {
        telegram.intercept(call -> Answer.tooManyRequests(7));
        var response = post(path("getMe"), "text/plain", "").join();
        assertThat(response.headers().firstValue("Retry-After")).hasValue("7");
        assertThat(response.body()).contains("\"retry_after\":7");

        telegram.intercept(call -> Answer.reset());
        assertThatThrownBy(() -> call("getMe", "{}")).hasCauseInstanceOf(IOException.class);

        telegram.intercept(call -> {
            throw new IllegalStateException("oops");
        });
        assertThat(refusal("getMe", "{}")).contains("oops");
    }

    @Test
    void hundredsOfCallsCanBlockInTheInterceptorAtOnce() {
        var release = new CompletableFuture<Answer>();
        telegram.intercept(call -> release.join());
        IntStream.range(0, 300).forEach(i -> start("sendMessage", "{'chat_id':1,'text':'a'}"));
        until(() -> telegram.calls("sendMessage").size() == 300);
        assertThat(telegram.sent()).isEmpty();
        release.complete(null);
        assertThat(telegram.awaitTexts(1, 300)).hasSize(300);
    }

    @Test
    void closingEndsASilentCall() {
        telegram.intercept(call -> Answer.silence());
        var silent = start("getMe", "{}");
        until(() -> telegram.calls("getMe").size() == 1);
        assertThat(silent).isNotDone();
        telegram.close();
        assertThatThrownBy(silent::join).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aFailedWaitShowsWhatWasSent() {
        call("sendMessage", "{'chat_id':1,'text':'only this'}");
        assertThatThrownBy(() -> telegram.awaitTexts(1, 2, Duration.ofMillis(10)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("[only this]");
    }
}
