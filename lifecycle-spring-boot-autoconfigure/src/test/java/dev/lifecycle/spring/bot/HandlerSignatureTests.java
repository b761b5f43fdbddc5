package dev.lifecycle.spring.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.EveryStep;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnEnter;
import dev.lifecycle.spring.OnExpiry;
import dev.lifecycle.spring.OnJoin;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.OnPayment;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.OnUpdate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;
import org.telegram.telegrambots.meta.api.objects.CallbackQuery;
import org.telegram.telegrambots.meta.api.objects.Contact;
import org.telegram.telegrambots.meta.api.objects.Update;
import org.telegram.telegrambots.meta.api.objects.message.Message;
import org.telegram.telegrambots.meta.api.objects.payments.PreCheckoutQuery;
import org.telegram.telegrambots.meta.api.objects.payments.SuccessfulPayment;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class HandlerSignatureTests extends BotApplicationFixture {

    static class NeverInjected {
        @OnMessage
        void take(Contact contact) {}
    }

    static class WrongForButton {
        @OnButton
        void take(Message message) {}
    }

    static class WrongForType {
        @OnUpdate("chat_member")
        void take(Message message) {}
    }

    static class WrongForJoin {
        @OnJoin
        void take(Message message) {}
    }

    static class WrongInAlbum {
        @OnMessage
        void take(List<Contact> contacts) {}
    }

    static class PaymentInCommand {
        @OnCommand
        void take(SuccessfulPayment payment) {}
    }

    static class NoChat {
        @OnUpdate("inline_query")
        void take(Chat chat) {}
    }

    static class NoSender {
        @OnUpdate("poll")
        void take(Sender sender) {}
    }

    static class ReplyWithoutChat {
        @OnUpdate("pre_checkout_query")
        String take() {
            return "ok";
        }
    }

    static class FutureOfNumber {
        @OnCommand
        CompletableFuture<Integer> take() {
            return CompletableFuture.completedFuture(1);
        }
    }

    static class MonoOfMethod {
        @OnCommand
        Mono<SendMessage> take() {
            return Mono.empty();
        }
    }

    static class FluxOfReplies {
        @OnCommand
        Flux<Reply> take() {
            return Flux.empty();
        }
    }

    static class RunnerWithReply {
        @BotRunner
        String take() {
            return "lost";
        }
    }

    static class RunnerWithLaterReply {
        @BotRunner
        Mono<Reply> take() {
            return Mono.empty();
        }
    }

    @BotScene("empty")
    static class SceneWithoutSteps {}

    static class TwoContents {
        @OnMessage
        void take(Content.Photo photo, Content.Contact contact) {}
    }

    static class EveryStepOfNoScene {
        @EveryStep
        @OnCommand
        void take() {}
    }

    @BotScene("timed")
    static class ExpiryWithMessage {
        @OnStep
        void step() {}

        @OnExpiry
        void take(Message message) {}
    }

    @BotScene("asking")
    static class EntryWithArgument {
        @OnStep
        void step() {}

        @OnEnter("step")
        void take(String answer) {}
    }

    static Stream<Arguments> unusable() {
        return Stream.of(
                Arguments.of(TwoContents.class, "a handler of its own"),
                Arguments.of(EveryStepOfNoScene.class, "is no scene"),
                Arguments.of(ExpiryWithMessage.class, "a part of a message"),
                Arguments.of(EntryWithArgument.class, "a part of a message"),
                Arguments.of(NeverInjected.class, "Contact, which is not injected"),
                Arguments.of(WrongForButton.class, "callback_query"),
                Arguments.of(WrongForType.class, "chat_member"),
                Arguments.of(WrongForJoin.class, "chat_member"),
                Arguments.of(WrongInAlbum.class, "Contact"),
                Arguments.of(PaymentInCommand.class, "Use @OnPayment"),
                Arguments.of(NoChat.class, "has no Chat"),
                Arguments.of(NoSender.class, "has no Sender"),
                Arguments.of(ReplyWithoutChat.class, "no chat"),
                Arguments.of(FutureOfNumber.class, "CompletableFuture<Integer>, which is no reply"),
                Arguments.of(MonoOfMethod.class, "Mono<SendMessage>"),
                Arguments.of(FluxOfReplies.class, "Flux<Reply>"),
                Arguments.of(RunnerWithReply.class, "nothing uses its result"),
                Arguments.of(RunnerWithLaterReply.class, "nothing uses its result"),
                Arguments.of(SceneWithoutSteps.class, "has no step"));
    }

    @ParameterizedTest
    @MethodSource("unusable")
    void whatCannotWorkStopsStartUp(Class<?> bean, String cause) {
        assertThatThrownBy(() -> run(bean))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(bean.getSimpleName(), cause);
    }

    @BotScene(value = "order", state = Long.class)
    static class Orders {

        @OnCommand
        Move order(Long id) {
            return Move.enter("order", "count", id).reply("Order " + id);
        }

        @OnStep(buttons = "count")
        Move count(Long id, Long count) {
            return Move.exit().reply(count + " of " + id);
        }

        @OnCommand
        CompletableFuture<SentMessage> hello(UpdateContext context, Update update, Message message) {
            return context.reply("Hello");
        }

        @OnButton
        void press(CallbackQuery query) {}

        @OnUpdate("pre_checkout_query")
        void checkOut(PreCheckoutQuery query, Sender sender) {}

        @OnPayment
        void paid(SuccessfulPayment payment) {}
    }

    @Test
    void onlyStepsGetTheStateAndWhatCanWorkStarts() {
        run(Orders.class);

        assertThat(ask("/order 17")).isEqualTo("Order 17");
        assertThat(ask("/order 18")).isEqualTo("Order 18");
        assertThat(ask("/hello")).isEqualTo("Hello");
        assertThat(ask("2")).isEqualTo("2 of 18");
    }
}
