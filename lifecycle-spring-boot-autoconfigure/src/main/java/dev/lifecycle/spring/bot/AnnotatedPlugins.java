package dev.lifecycle.spring.bot;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.EveryStep;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnJoin;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.OnPayment;
import dev.lifecycle.spring.OnRefund;
import dev.lifecycle.spring.OnUpdate;
import dev.lifecycle.spring.PluginCallbacks;
import dev.lifecycle.spring.RateLimit;
import dev.lifecycle.spring.Require;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.BeanMethod;
import dev.lifecycle.spring.internal.PluginNames;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;

/** Turns the beans that have bot annotations into plugins. */
final class AnnotatedPlugins {

    private final Map<String, Plugin> byBean = new LinkedHashMap<>();
    private final Set<Method> handlerMethods = new HashSet<>();
    private final AnnotatedMethods methods;
    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final Policies policies;
    private final AnnotatedScenes scenes;
    private final Set<Method> inEveryStep = new HashSet<>();

    AnnotatedPlugins(AnnotatedMethods methods, ConfigurableListableBeanFactory beans, Environment environment) {
        this.methods = methods;
        this.beans = beans;
        this.environment = environment;
        this.policies = new Policies(beans, environment);
        this.scenes = new AnnotatedScenes(beans, environment, this::handler);
    }

    Collection<Plugin> plugins() {
        return byBean.values();
    }

    /** The beans that are plugins themselves, in their order, each under the guards that it is annotated with. */
    List<Plugin> pluginBeans() {
        beans.getBeansOfType(Plugin.class).forEach((name, plugin) -> guard(plugin, name, Plugin.class));
        return beans.getBeanProvider(Plugin.class).orderedStream().toList();
    }

    /** The beans that are plugins or were turned into one. */
    List<String> beanNames() {
        return Stream.concat(byBean.keySet().stream(), Stream.of(beans.getBeanNamesForType(Plugin.class)))
                .toList();
    }

    /** Reads and checks the annotations. */
    void scan() {
        methods.find(EveryStep.class).forEach(method -> inEveryStep.add(method.method()));
        methods.find(OnCommand.class).forEach(method -> add(method, command(method)));
        methods.find(OnButton.class).forEach(method -> add(method, button(method)));
        methods.find(OnMessage.class).forEach(method -> add(method, message(method)));
        methods.find(OnPayment.class).forEach(method -> add(method, Trigger.payment()));
        methods.find(OnRefund.class).forEach(method -> add(method, Trigger.refund()));
        methods.find(OnJoin.class).forEach(method -> add(method, Trigger.join()));
        methods.find(OnUpdate.class).forEach(this::addUpdateHandler);
        methods.find(EveryStep.class).forEach(this::refuseIfItTakesNothing);
        scenes.scan(methods).forEach((bean, scene) -> pluginOf(bean).scene(scene));
        methods.find(BotRunner.class).forEach(runner -> pluginOf(runner.beanName()));
        methods.find(Require.class).forEach(this::refuseIfItGuardsNothing);
        methods.find(RateLimit.class).forEach(this::refuseIfItGuardsNothing);
        Stream.of(beans.getBeanNamesForAnnotation(BotScene.class)).forEach(this::refuseIfItHasNoStep);
        Stream.of(beans.getBeanNamesForAnnotation(BotPlugin.class)).forEach(this::pluginOf);
        for (String bean : beans.getBeanNamesForType(PluginCallbacks.class)) {
            pluginOf(bean)
                    .onLoad(context ->
                            beans.getBean(bean, PluginCallbacks.class).onLoad(context))
                    .onUnload(context ->
                            beans.getBean(bean, PluginCallbacks.class).onUnload(context));
        }
    }

    private void refuseIfItGuardsNothing(BeanMethod<? extends Annotation> guarded) {
        Method method = guarded.method();
        if (!handlerMethods.contains(method) && !AnnotatedElementUtils.hasAnnotation(method, Bean.class)) {
            throw guarded.refuse(
                    "It is no handler, so nothing would be guarded.",
                    "Move @" + guarded.annotation().annotationType().getSimpleName() + " to the handler or its class.");
        }
    }

    private void refuseIfItTakesNothing(BeanMethod<EveryStep> method) {
        if (!handlerMethods.contains(method.method())) {
            throw method.refuse("It says nothing of what it takes.", "Add @OnCommand, @OnButton or @OnMessage.");
        }
    }

    private void refuseIfItHasNoStep(String bean) {
        Plugin plugin = byBean.get(bean);
        if (!ScopedProxyUtils.isScopedTarget(bean)
                && (plugin == null || plugin.definition().scenes().isEmpty())) {
            throw new SetupException(
                    "The @BotScene of bean '" + bean + "' has no step.", "Put @OnStep on a method of the bean.");
        }
    }

    private Trigger command(BeanMethod<OnCommand> method) {
        OnCommand annotation = method.annotation();
        List<String> names = resolve(method, annotation.value());
        Trigger command = Trigger.command(nameOf(method, names.isEmpty() ? "" : names.get(0)))
                .aliases(names.stream().skip(1).toArray(String[]::new))
                .description(annotation.description());
        return annotation.immediate() ? command.immediate() : command;
    }

    private Trigger button(BeanMethod<OnButton> method) {
        Trigger button = Trigger.button(nameOf(method, method.annotation().value()));
        return method.annotation().immediate() ? button.immediate() : button;
    }

    private static Trigger message(BeanMethod<OnMessage> method) {
        String pattern = method.annotation().value();
        try {
            return pattern.isEmpty() ? Trigger.message() : Trigger.message(Pattern.compile(pattern));
        } catch (PatternSyntaxException malformed) {
            throw method.refuse(
                    "Its pattern is malformed: " + malformed.getDescription() + ".", "Correct the regular expression.");
        }
    }

    private void addUpdateHandler(BeanMethod<OnUpdate> method) {
        List<String> types = resolve(method, method.annotation().value());
        if (types.isEmpty()) {
            throw method.refuse("It names no update type.", "Name one, such as \"chat_member\".");
        }
        types.forEach(type -> add(method, Trigger.update(type)));
    }

    private void add(BeanMethod<?> method, Trigger trigger) {
        if (inEveryStep.contains(method.method())) {
            scenes.addToEveryStep(method, trigger);
        } else {
            pluginOf(method.beanName()).on(trigger, handler(method, trigger, Void.class));
        }
    }

    /** Completes the trigger with what the method's parameters and policy say. */
    private HandlerMethod handler(BeanMethod<?> method, Trigger trigger, Class<?> stateType) {
        handlerMethods.add(method.method());
        policies.onMethod(method).forEach(trigger::require);
        rateLimit(AnnotatedElementUtils.findMergedAnnotation(method.method(), RateLimit.class), method)
                .ifPresent(trigger::use);
        return new HandlerMethod(method, trigger, stateType);
    }

    static String nameOf(BeanMethod<?> method, String given) {
        return given.isEmpty() ? method.name() : given;
    }

    private List<String> resolve(BeanMethod<?> method, String[] texts) {
        return Stream.of(texts).map(text -> method.resolve(text, environment)).toList();
    }

    private <A extends Annotation> @Nullable A onBean(String bean, Class<A> type) {
        return beans.findAnnotationOnBean(bean, type, false);
    }

    private void guard(Plugin plugin, String bean, Class<?> type) {
        policies.onBean(bean, type).forEach(plugin::require);
        RateLimit limit = Optional.ofNullable(onBean(bean, RateLimit.class))
                .orElse(AnnotatedElementUtils.findMergedAnnotation(type, RateLimit.class));
        rateLimit(limit, "bean '" + bean + "'").ifPresent(plugin::use);
    }

    private Optional<Middleware> rateLimit(@Nullable RateLimit annotation, Object place) {
        try {
            return Optional.ofNullable(annotation)
                    .map(limit -> Middleware.rateLimit(
                            limit.value(),
                            DurationStyle.detectAndParse(environment
                                    .resolveRequiredPlaceholders(limit.per())
                                    .strip())));
        } catch (IllegalArgumentException | SetupException unusable) {
            throw new SetupException(
                    "The @RateLimit of " + place + " cannot be used: " + unusable.getMessage(),
                    "Give a positive number, and a period such as 10s or 1h.");
        }
    }

    private Plugin pluginOf(String beanName) {
        return byBean.computeIfAbsent(beanName, bean -> {
            Plugin plugin = Plugin.named(PluginNames.of(beans, bean));
            guard(plugin, bean, methods.classOf(bean));
            BotPlugin annotation = onBean(bean, BotPlugin.class);
            if (annotation == null) {
                return plugin;
            }
            plugin.priority(annotation.priority()).dependsOn(annotation.dependsOn());
            return annotation.lazy() ? plugin.lazy() : plugin;
        });
    }
}
