package dev.lifecycle.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@LifecycleTest(pacing = true)
class RepliesAndMenusTests {

    @Configuration
    @EnableAutoConfiguration
    @Import({Courier.class, TeaRoom.class})
    static class Application {}

    @Test
    void keysAskForALocation(Conversation ann) {
        ann.send("/deliver").expectReply("Where to?").expectKeys("Here", "I'll collect it");
        ann.sendLocation(52.5, 13.4).expectReply("On our way.").expectKeys();
    }

    @Test
    void theCodeIsDeleted(Conversation ann, TestKit kit) {
        BotMessage code = ann.send("/code").nextReply();

        kit.advance(Duration.ofMinutes(6));

        ann.expectDeletion(code);
    }

    @Test
    void theBotTypesAndEditsItsAnswer(Conversation ann, TestKit kit) {
        ann.send("/track").expectReply("Looking…").expectEdit("Two stops away.");

        assertThat(kit.telegram().calls("sendChatAction")).hasSize(1);
    }

    @Test
    void aSubmenuLeadsBackToItsPage(Conversation ann) {
        ann.send("/teas").press("›").expectEdit("Our teas");
        ann.press("Sencha").expectEdit("Sencha, 100 g");
        ann.press("⬜ Favourite").expectEdit("Sencha, 100 g").expectButtons("✅ Favourite", "Back");
        ann.press("Back").expectEdit("Our teas").expectButtons("Sencha", "Yunnan", "‹", "2/2", "›");
    }

    @Test
    void aGalleryChangesItsPhoto(Conversation ann) {
        BotMessage second = ann.send("/gallery").press("›").nextEdit();

        assertThat(second.text()).isEqualTo("Ceylon");
        assertThat(second.call().param("media")).contains("Ceylon.jpg");
    }
}
