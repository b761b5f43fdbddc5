package dev.lifecycle.spring.bot;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.handler.UpdateHandler;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.spring.Typing;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.BeanMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** Calls a bean's method for an update: it injects the parameters, and makes a reply of the result. */
final class HandlerMethod implements UpdateHandler {

    private static final Map<Class<?>, Source> FROM_CONTEXT = Map.of(
            UpdateContext.class, context -> context,
            IncomingUpdate.class, UpdateContext::update,
            Chat.class, UpdateContext::chat,
            Sender.class, UpdateContext::sender,
            Draft.class, UpdateContext::draft,
            Messenger.class, UpdateContext::messenger,
            PluginContext.class, UpdateContext::plugin);

    private interface Source {
        @Nullable
        Object from(UpdateContext context);
    }

    private final BeanMethod<?> method;
    private final Trigger trigger;
    private final Platforms platforms;
    private final Class<?> stateType;
    private final boolean typing;
    private final List<Source> sources = new ArrayList<>();

    /**
     * Checks the method's signature, and adds its arguments to the trigger.
     *
     * @param stateType that of its scene if it is a step, else {@code Void}
     */
    HandlerMethod(BeanMethod<?> method, Trigger trigger, Class<?> stateType) {
        this.method = method;
        this.trigger = trigger;
        this.platforms = Platforms.seenBy(method.method().getDeclaringClass());
        this.stateType = stateType;
        this.typing = AnnotatedElementUtils.hasAnnotation(method.method(), Typing.class);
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
        ReturnType.checkHandler(method, trigger.definition(), platforms);
    }

    /** The handler of a scene's action, which answers no message of its own, and so can take no part of one. */
    static HandlerMethod ofAction(BeanMethod<?> method, Class<?> stateType) {
        Trigger unused = Trigger.step(method.name());
        var action = new HandlerMethod(method, unused, stateType);
        Trigger.Definition wanted = unused.definition();
        boolean takesForm = method.parameterTypes().stream()
                .map(ResolvableType::toClass)
                .anyMatch(type -> type != IncomingUpdate.class && action.platforms.isUpdateForm(type));
        if (takesForm
                || !wanted.arguments().isEmpty()
                || wanted.content() != null
                || wanted.album()
                || wanted.onlyButtons()) {
            throw method.refuse(
                    "It takes a part of a message, but it does not run for one of its own.",
                    "Take the scene's state, Chat, Sender or an UpdateContext.");
        }
        return action;
    }

    @Override
    public @Nullable Object handle(UpdateContext context) throws Exception {
        @Nullable Object[] values = new Object[sources.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = sources.get(index).from(context);
        }
        if (typing) {
            context.showTyping();
        }
        return AsyncResults.toFutureOrStream(method.invoke(values));
    }

    private Source sourceOf(MethodParameter parameter, ResolvableType declared) {
        Class<?> type = declared.toClass();
        Class<?> element = declared.getGeneric(0).toClass();
        Source known = FROM_CONTEXT.get(type);
        if (known != null) {
            requireInUpdate(type);
            return known;
        }
        if (platforms.isClient(type) || platforms.isUpdateForm(type)) {
            requireInUpdate(type);
            return context -> context.get(type);
        }
        if (type == List.class && platforms.isUpdateForm(element)) {
            trigger.album();
            platforms.narrow(trigger, Set.of(IncomingUpdate.MESSAGE), element);
            return context ->
                    context.album().stream().map(item -> unwrap(item, element)).toList();
        }
        if (type == List.class && Content.class.isAssignableFrom(element)) {
            trigger.album().content(element.asSubclass(Content.class));
            return context -> context.album().stream()
                    .map(IncomingUpdate::content)
                    .filter(element::isInstance)
                    .toList();
        }
        // A String or a number can be state and argument at once; the first such parameter is the state.
        if (type == stateType
                && parameter.getParameterIndex()
                        == List.of(method.method().getParameterTypes()).indexOf(type)) {
            return context -> context.sceneState(stateType).orElse(null);
        }
        Class<?> held = type == Optional.class ? element : type;
        if (held == ButtonPayload.class || Content.class.isAssignableFrom(held)) {
            Function<UpdateContext, Optional<?>> part = partOfUpdate(held, parameter.isOptional());
            return type == Optional.class
                    ? part::apply
                    : context -> part.apply(context).orElse(null);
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

    /** The pressed button or the message's content. One that is required narrows the trigger to the updates that have it. */
    private Function<UpdateContext, Optional<?>> partOfUpdate(Class<?> type, boolean optional) {
        if (type == ButtonPayload.class) {
            if (!optional && trigger.definition().kind() != Trigger.Kind.BUTTON) {
                trigger.onlyButtons();
            }
            return UpdateContext::button;
        }
        if (!optional) {
            trigger.content(type.asSubclass(Content.class));
        }
        return context -> Optional.ofNullable(context.update().content()).filter(type::isInstance);
    }

    /** Refuses a parameter that no update of the trigger could fill. */
    private void requireInUpdate(Class<?> type) {
        Trigger.Definition taken = trigger.definition();
        boolean lacking = (type == Chat.class && platforms.lacksChat(taken))
                || (type == Draft.class && platforms.takesNoReply(taken))
                || (type == Sender.class && platforms.lacksSender(taken));
        if (lacking) {
            throw new SetupException(
                    "An update of type %s has no %s.".formatted(taken.name(), type.getSimpleName()),
                    "Leave the parameter out.");
        }
        if (platforms.isPayment(type)
                && (taken.kind() == Trigger.Kind.COMMAND
                        || taken.pattern() != null
                        || (taken.notice() != null && taken.notice() != Trigger.Notice.PAYMENT))) {
            throw new SetupException(
                    "It takes a " + type.getSimpleName() + ", but no payment would reach it.", "Use @OnPayment.");
        }
        if (platforms.isRefund(type) && taken.notice() != Trigger.Notice.REFUND) {
            throw new SetupException(
                    "It takes a " + type.getSimpleName() + ", which only a refund has.", "Use @OnRefund.");
        }
        if (taken.notice() == Trigger.Notice.JOIN) {
            // Either type may be the one that reports a join.
            taken.updateTypes().forEach(each -> platforms.narrow(trigger, Set.of(each), type));
        } else {
            platforms.narrow(trigger, taken.updateTypes(), type);
        }
    }

    private static Object unwrap(IncomingUpdate item, Class<?> type) {
        Object found = item.unwrap(type);
        if (found == null) {
            throw new IllegalArgumentException("This " + item.type() + " update holds no " + type.getName());
        }
        return found;
    }

    private Source bound(Argument<?> argument) {
        trigger.arguments(argument);
        return context -> context.get(argument);
    }
}
