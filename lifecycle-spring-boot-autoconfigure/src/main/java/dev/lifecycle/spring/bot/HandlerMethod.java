package dev.lifecycle.spring.bot;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.handler.UpdateHandler;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.BeanMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Calls a bean's method for an update: it injects the parameters, and makes a reply of the result. */
final class HandlerMethod implements UpdateHandler {

    private static final Map<Class<?>, Source> FROM_CONTEXT = Map.of(
            UpdateContext.class, context -> context,
            IncomingUpdate.class, UpdateContext::update,
            Chat.class, UpdateContext::chat,
            Sender.class, UpdateContext::sender,
            Draft.class, UpdateContext::draft,
            PluginContext.class, UpdateContext::plugin);

    // By name, as Telegram and Reactor may be left off the classpath.
    private static final List<String> PLATFORM_TYPES = List.of(
            "org.telegram.telegrambots.meta.api.objects.",
            "dev.lifecycle.telegram.client.TelegramApi",
            "com.fasterxml.jackson.databind.JsonNode");
    private static final Set<String> REACTIVE_TYPES =
            Set.of("reactor.core.publisher.Mono", "reactor.core.publisher.Flux", "org.reactivestreams.Publisher");
    private static final List<Class<?>> RESULT_TYPES = List.of(
            CharSequence.class, Text.class, Reply.class, Move.class, CompletionStage.class, Flow.Publisher.class);

    private interface Source {
        @Nullable
        Object from(UpdateContext context);
    }

    private final BeanMethod<?> method;
    private final Trigger trigger;
    private final Class<?> stateType;
    private final List<Source> sources = new ArrayList<>();

    /**
     * Checks the method's signature, and adds its arguments to the trigger.
     *
     * @param stateType that of its bean's scene
     */
    HandlerMethod(BeanMethod<?> method, Trigger trigger, Class<?> stateType) {
        this.method = method;
        this.trigger = trigger;
        this.stateType = stateType;
        List<ResolvableType> types = method.parameterTypes();
        for (int index = 0; index < types.size(); index++) {
            var parameter = new MethodParameter(method.method(), index);
            parameter.initParameterNameDiscovery(new DefaultParameterNameDiscoverer());
            try {
                sources.add(sourceOf(parameter, types.get(index)));
            } catch (SetupException unusable) {
                throw method.refuse(unusable.problem(), unusable.fix() + " For anything else, take an UpdateContext.");
            }
        }
        Class<?> result = ResolvableType.forMethodReturnType(method.method(), method.beanType())
                .toClass();
        if (!isReply(result)) {
            throw method.refuse(
                    "It returns " + result.getSimpleName() + ", which is no reply.",
                    "Return String, Reply or Move, a future or Mono of one, a Flux of text, or nothing.");
        }
    }

    @Override
    public @Nullable Object handle(UpdateContext context) throws Exception {
        @Nullable Object[] values = new Object[sources.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = sources.get(index).from(context);
        }
        return AsyncResults.toFutureOrStream(method.invoke(values));
    }

    private static boolean isReply(Class<?> type) {
        return ClassUtils.isVoidType(type)
                || type == Object.class
                || REACTIVE_TYPES.contains(type.getName())
                || RESULT_TYPES.stream().anyMatch(known -> known.isAssignableFrom(type));
    }

    private static boolean isFromPlatform(Class<?> type) {
        return IncomingUpdate.class.isAssignableFrom(type)
                || Adapter.class.isAssignableFrom(type)
                || PLATFORM_TYPES.stream().anyMatch(type.getName()::startsWith);
    }

    private Source sourceOf(MethodParameter parameter, ResolvableType declared) {
        Class<?> type = declared.toClass();
        Class<?> element = declared.getGeneric(0).toClass();
        Source known = FROM_CONTEXT.get(type);
        if (known != null) {
            return known;
        }
        if (isFromPlatform(type)) {
            return context -> context.get(type);
        }
        if (type == List.class && isFromPlatform(element)) {
            trigger.album();
            return context ->
                    context.album().stream().map(item -> item.unwrap(element)).toList();
        }
        // A String or a number can be state and argument at once; the first such parameter is the state.
        if (type == stateType
                && parameter.getParameterIndex()
                        == List.of(method.method().getParameterTypes()).indexOf(type)) {
            return context -> context.sceneState(stateType).orElse(null);
        }
        String name = Objects.requireNonNullElse(parameter.getParameterName(), "argument" + (sources.size() + 1));
        if (type == Optional.class) {
            return bound(Argument.optional(name, element));
        }
        if (parameter.isOptional() && !type.isPrimitive()) {
            Source optional = bound(Argument.optional(name, type));
            return context -> ((Optional<?>) requireNonNull(optional.from(context))).orElse(null);
        }
        return bound(Argument.of(name, type));
    }

    private Source bound(Argument<?> argument) {
        trigger.arguments(argument);
        return context -> context.get(argument);
    }
}
