package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.StopSignal;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.OnPayment;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.OnUpdate;
import dev.lifecycle.spring.PluginCallbacks;
import dev.lifecycle.spring.Require;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.BeanMethod;
import dev.lifecycle.spring.internal.PluginNames;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;

/** Turns the beans that have bot annotations into plugins and runners. It checks them even where there is no bot. */
final class AnnotatedPlugins implements SmartInitializingSingleton {

    private static final Logger log = LoggerFactory.getLogger(AnnotatedPlugins.class);

    private final Map<String, Plugin> byBean = new LinkedHashMap<>();
    private final List<Runner> runners = new ArrayList<>();
    private final Set<Method> handlerMethods = new HashSet<>();
    private final AnnotatedMethods methods;
    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final Policies policies;

    AnnotatedPlugins(AnnotatedMethods methods, ConfigurableListableBeanFactory beans, Environment environment) {
        this.methods = methods;
        this.beans = beans;
        this.environment = environment;
        this.policies = new Policies(beans, environment);
    }

    Collection<Plugin> plugins() {
        return byBean.values();
    }

    /** The beans that are plugins themselves, in their order, each under the guards that it is annotated with. */
    List<Plugin> pluginBeans() {
        beans.getBeansOfType(Plugin.class)
                .forEach((name, plugin) -> policies.onBean(name, Plugin.class).forEach(plugin::require));
        return beans.getBeanProvider(Plugin.class).orderedStream().toList();
    }

    List<Runner> runners() {
        return runners;
    }

    @Override
    public void afterSingletonsInstantiated() {
        methods.find(OnCommand.class).forEach(method -> add(method, command(method)));
        methods.find(OnButton.class).forEach(method -> add(method, button(method)));
        methods.find(OnMessage.class).forEach(method -> add(method, message(method)));
        methods.find(OnPayment.class).forEach(method -> add(method, Trigger.payment()));
        methods.find(OnUpdate.class).forEach(this::addUpdateHandler);
        methods.find(OnStep.class).stream()
                .collect(Collectors.groupingBy(BeanMethod::beanName, LinkedHashMap::new, Collectors.toList()))
                .forEach(this::addScene);
        methods.find(BotRunner.class).forEach(this::addRunner);
        methods.find(Require.class).forEach(this::refuseIfItGuardsNothing);
        Stream.of(beans.getBeanNamesForAnnotation(BotPlugin.class)).forEach(this::pluginOf);
        for (String bean : beans.getBeanNamesForType(PluginCallbacks.class)) {
            pluginOf(bean)
                    .onLoad(context ->
                            beans.getBean(bean, PluginCallbacks.class).onLoad(context))
                    .onUnload(context ->
                            beans.getBean(bean, PluginCallbacks.class).onUnload(context));
        }
        if (beans.getBeanNamesForType(Bot.class).length == 0) {
            warnOfIdleHandlers();
        }
    }

    private void refuseIfItGuardsNothing(BeanMethod<Require> guarded) {
        Method method = guarded.method();
        if (!handlerMethods.contains(method) && !AnnotatedElementUtils.hasAnnotation(method, Bean.class)) {
            throw guarded.refuse(
                    "It is no handler, so nothing would be guarded.", "Move @Require to the handler or its class.");
        }
    }

    private void warnOfIdleHandlers() {
        List<String> idle = Stream.concat(byBean.keySet().stream(), Stream.of(beans.getBeanNamesForType(Plugin.class)))
                .toList();
        if (!idle.isEmpty()) {
            log.warn(
                    "There is no bot, so the handlers of {} will not run. Set lifecycle.telegram.token{} to have one.",
                    idle,
                    AotDetector.useGeneratedArtifacts() ? " during AOT processing too (any text will do there)" : "");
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
        pluginOf(method.beanName()).on(trigger, handler(method, trigger));
    }

    /** Completes the trigger with what the method's parameters and policy say. */
    private HandlerMethod handler(BeanMethod<?> method, Trigger trigger) {
        handlerMethods.add(method.method());
        policies.onMethod(method).forEach(trigger::require);
        BotScene scene = onBean(method.beanName(), BotScene.class);
        return new HandlerMethod(method, trigger, scene == null ? Void.class : scene.state());
    }

    private void addScene(String bean, List<BeanMethod<OnStep>> steps) {
        BeanMethod<OnStep> first = steps.get(0);
        BotScene annotation = onBean(bean, BotScene.class);
        if (annotation == null) {
            throw first.refuse("Its bean is no scene.", "Put @BotScene on the class.");
        }
        Scene<?> scene = Scene.named(annotation.value(), annotation.state())
                .scope(annotation.scope())
                .expireAfter(duration(first, annotation.expireAfter()));
        if (annotation.claimCommands()) {
            scene.claimCommands();
        }
        if (annotation.claimPayments()) {
            scene.claimPayments();
        }
        for (BeanMethod<OnStep> method : steps) {
            Trigger step = Trigger.step(nameOf(method, method.annotation().value()))
                    .buttons(method.annotation().buttons());
            HandlerMethod handler = handler(method, step);
            scene.step(step, (context, state) -> handler.handle(context));
        }
        pluginOf(bean).scene(scene);
    }

    private void addRunner(BeanMethod<BotRunner> method) {
        List<Class<?>> parameters = List.of(method.method().getParameterTypes());
        if (!parameters.isEmpty() && !parameters.equals(List.of(StopSignal.class))) {
            throw method.refuse("A runner has no update to take parameters from.", "Take nothing, or a StopSignal.");
        }
        Runner once = Runner.once(
                pluginOf(method.beanName()).name() + "." + method.method().getName(), stop -> {
                    CompletableFuture<?> rest = AsyncResults.toFuture(method.invokeWithUpToTwo(stop, null));
                    if (rest != null) {
                        rest.get();
                    }
                });
        String every = method.annotation().every();
        Runner placed = method.annotation().async() || !every.isEmpty() ? once.async() : once;
        if (method.annotation().oneNode()) {
            if (every.isEmpty()) {
                throw method.refuse("Only a repeating runner can be kept to one node.", "Set every, or drop oneNode.");
            }
            placed = placed.onOneNode();
        }
        runners.add(every.isEmpty() ? placed : placed.repeating(duration(method, every)));
    }

    private Duration duration(BeanMethod<?> method, String text) {
        try {
            return DurationStyle.detectAndParse(
                    method.resolve(text, environment).strip());
        } catch (IllegalArgumentException malformed) {
            throw method.refuse(malformed.getMessage() + ".", "Write it as 500ms, 10s, 30m or 1d.");
        }
    }

    private static String nameOf(BeanMethod<?> method, String given) {
        return given.isEmpty() ? method.method().getName() : given;
    }

    private List<String> resolve(BeanMethod<?> method, String[] texts) {
        return Stream.of(texts).map(text -> method.resolve(text, environment)).toList();
    }

    private <A extends Annotation> @Nullable A onBean(String bean, Class<A> type) {
        return beans.findAnnotationOnBean(bean, type, false);
    }

    private Plugin pluginOf(String beanName) {
        return byBean.computeIfAbsent(beanName, bean -> {
            Plugin plugin = Plugin.named(PluginNames.of(beans, bean));
            policies.onBean(bean, methods.classOf(bean)).forEach(plugin::require);
            BotPlugin annotation = onBean(bean, BotPlugin.class);
            if (annotation == null) {
                return plugin;
            }
            plugin.priority(annotation.priority()).dependsOn(annotation.dependsOn());
            return annotation.lazy() ? plugin.lazy() : plugin;
        });
    }
}
