package dev.lifecycle.test;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTests extends FakeTelegramFixture {

    private static String times(int count, String json) {
        return "[" + String.join(",", Collections.nCopies(count, json)) + "]";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            editMessageText        | 'message_id':1,'text':'x'                                   | no text in the message
            editMessageCaption     | 'message_id':2,'caption':'x'                                | no caption in the message
            editMessageText        | 'message_id':2,'text':'Text'                                | not modified
            editMessageReplyMarkup | 'message_id':2                                              | not modified
            editMessageText        | 'message_id':2,'text':'x','reply_markup':{'keyboard':[]}    | inline keyboard expected
            editMessageText        | 'message_id':3,'text':'x'                                   | can't be edited
            deleteMessage          | 'message_id':3                                              | can't be deleted
            editMessageText        | 'message_id':4,'text':'x'                                   | to edit not found
            deleteMessage          | 'message_id':4                                              | to delete not found
            sendMessage            | 'text':'x','reply_parameters':{'message_id':4}              | to be replied not found
            sendMediaGroup         | 'media':[{'type':'photo'},{'type':'document'}]              | together as an album
            sendMessageDraft       | 'text':'x','draft_id':1                                     | PEER_INVALID
            setMyCommands          | 'commands':[{'command':'Go-on','description':'x'}]          | BOT_COMMAND_INVALID
            """)
    void aCallIsRefusedForWhatTheChatHolds(String method, String fields, String words) {
        call("sendPhoto", "{'chat_id':-1,'photo':'id'}");
        call("sendMessage", "{'chat_id':-1,'text':'Text'}");
        telegram.say(-1, "A member's");
        call("sendMessage", "{'chat_id':-1,'text':'Gone'}");
        call("deleteMessage", "{'chat_id':-1,'message_id':4}");

        assertThat(refusal(method, "{'chat_id':-1," + fields + "}")).contains(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1  | inline_keyboard | 'url':'http://localhost/a.html'          | Wrong HTTP URL
            1  | inline_keyboard | 'web_app':{'url':'http://example.org'}   | Only HTTPS
            -1 | inline_keyboard | 'web_app':{'url':'https://example.org'}  | BUTTON_TYPE_INVALID
            -1 | keyboard        | 'request_contact':true                   | private chats only
            -1 | keyboard        | 'request_location':true                  | private chats only
            """)
    void aButtonIsRefused(long chat, String keyboard, String fields, String words) {
        String message = "{'chat_id':%d,'text':'x','reply_markup':{'%s':[[{'text':'Go',%s}]]}}";

        assertThat(refusal("sendMessage", message.formatted(chat, keyboard, fields)))
                .contains(words);
    }

    @Test
    void whatIsPastALimitIsDroppedOrRefused() {
        String link = "{'type':'text_link','offset':0,'length':1,'url':'https://example.org/%s'}";
        String message = "{'chat_id':1,'text':'x','entities':%s,'reply_markup':{'inline_keyboard':%s}}";
        String buttons = times(30, times(15, "{'text':'Go','callback_data':'go'}"));

        JsonNode sent = call("sendMessage", message.formatted(times(150, link.formatted("")), buttons))
                .path("result");

        assertThat(sent.path("entities")).hasSize(100);
        assertThat(sent.at("/reply_markup/inline_keyboard")).hasSize(25).allMatch(row -> row.size() == 12);
        assertThat(refusal("sendMessage", message.formatted(times(50, link.formatted("a".repeat(200))), "[]")))
                .contains("ENTITIES_TOO_LONG");
        assertThat(refusal("sendMediaGroup", "{'chat_id':1,'media':" + times(11, "{'type':'photo'}") + "}"))
                .contains("too many");
        assertThat(refusal("answerCallbackQuery", "{'callback_query_id':'q','text':'" + "x".repeat(201) + "'}"))
                .contains("MESSAGE_TOO_LONG");
    }

    @Test
    void anEditKeepsWhatItDoesNotName() {
        call(
                "sendPhoto",
                "{'chat_id':1,'photo':'id','caption':'Tea','reply_markup':{'inline_keyboard':[[{'text':'Go','callback_data':'go'}]]}}");

        JsonNode edited =
                call("editMessageReplyMarkup", "{'chat_id':1,'message_id':1}").path("result");

        assertThat(edited.fieldNames())
                .toIterable()
                .contains("photo", "caption", "edit_date")
                .doesNotContain("reply_markup");
    }
}
