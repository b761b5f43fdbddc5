package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.internal.run.HandlerResults;
import dev.lifecycle.spring.internal.BeanMethod;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * What a handler or runner method gives in the end.
 *
 * @param value the type that it returns, or that its future or stream gives; {@code Object} if that is not declared
 */
record ReturnType(Form form, Class<?> value) {

    enum Form {
        DIRECT,
        FUTURE,
        STREAM
    }

    // By name, as Reactor may be left off the classpath.
    private static final String MONO = "reactor.core.publisher.Mono";
    private static final Set<String> REACTIVE_STREAMS =
            Set.of("reactor.core.publisher.Flux", "org.reactivestreams.Publisher");

    private static ReturnType of(ResolvableType declared) {
        Class<?> type = declared.toClass();
        if (CompletionStage.class.isAssignableFrom(type)) {
            return wrapped(Form.FUTURE, declared.as(CompletionStage.class));
        }
        if (Flow.Publisher.class.isAssignableFrom(type)) {
            return wrapped(Form.STREAM, declared.as(Flow.Publisher.class));
        }
        if (MONO.equals(type.getName())) {
            return wrapped(Form.FUTURE, declared);
        }
        return REACTIVE_STREAMS.contains(type.getName())
                ? wrapped(Form.STREAM, declared)
                : new ReturnType(Form.DIRECT, type);
    }

    /** Refuses a handler whose result could never be sent. */
    static void checkHandler(BeanMethod<?> method, Trigger.Definition trigger, Platforms platforms) {
        ResolvableType declared = method.returnType();
        ReturnType result = of(declared);
        boolean usable = result.form == Form.STREAM
                ? HandlerResults.isChunk(result.value)
                : HandlerResults.isResult(result.value) || result.reportsCall(platforms);
        if (!usable && !result.isVoidOrUndeclared()) {
            throw method.refuse(
                    "It returns " + nameOf(declared) + ", which is no reply.",
                    "Return String, Reply or Move, a future or Mono of one, a Flux of text, or nothing.");
        }
        if (HandlerResults.isReply(result.value) && platforms.takesNoReply(trigger)) {
            throw method.refuse(
                    "It returns a reply, but an update of type " + trigger.name() + " has no chat to send that to.",
                    "Return nothing, and answer through TelegramApi or a Messenger.");
        }
    }

    /** Refuses a runner whose result would be dropped. A future that it returns is awaited, so that may give other values. */
    static void checkRunner(BeanMethod<?> method) {
        ResolvableType declared = method.returnType();
        ReturnType result = of(declared);
        boolean dropped = result.form == Form.DIRECT
                ? !result.isVoidOrUndeclared()
                : HandlerResults.isReply(result.value)
                        || result.value == Move.class
                        || Flow.Publisher.class.isAssignableFrom(declared.toClass());
        if (dropped) {
            throw method.refuse(
                    "It returns " + nameOf(declared) + ", but a runner has no chat, and nothing uses its result.",
                    "Return nothing, a CompletionStage<Void> or a Mono<Void>, and send through a Messenger.");
        }
    }

    /** Whether it is the future of a call that the handler has made itself, and that the update waits for. */
    private boolean reportsCall(Platforms platforms) {
        return form == Form.FUTURE && (value == Boolean.class || platforms.isCallResult(value));
    }

    private boolean isVoidOrUndeclared() {
        return ClassUtils.isVoidType(value) || value == Object.class;
    }

    private static ReturnType wrapped(Form form, ResolvableType wrapper) {
        return new ReturnType(form, wrapper.getGeneric(0).toClass());
    }

    private static String nameOf(ResolvableType type) {
        return type.toString().replaceAll("[\\w.]*[.$]", "");
    }
}
