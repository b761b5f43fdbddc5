package dev.lifecycle.spring.bot;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnEnter;
import dev.lifecycle.spring.OnExpiry;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.BeanMethod;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/** Turns the methods of {@link BotScene} beans into scenes. */
final class AnnotatedScenes {

    /** Makes the handler of a method, and completes the trigger with what the method says. */
    interface Handlers {
        HandlerMethod of(BeanMethod<?> method, Trigger trigger, Class<?> stateType);
    }

    private final Map<String, Scene<?>> byBean = new LinkedHashMap<>();
    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final Handlers handlers;

    AnnotatedScenes(ConfigurableListableBeanFactory beans, Environment environment, Handlers handlers) {
        this.beans = beans;
        this.environment = environment;
        this.handlers = handlers;
    }

    /** Reads the steps and actions, and gives the scenes by the name of their bean. */
    Map<String, Scene<?>> scan(AnnotatedMethods methods) {
        for (BeanMethod<OnStep> method : methods.find(OnStep.class)) {
            Trigger step = Trigger.step(
                            AnnotatedPlugins.nameOf(method, method.annotation().value()))
                    .buttons(method.annotation().buttons());
            HandlerMethod handler = handlers.of(method, step, stateOf(method));
            sceneOf(method).step(step, (context, state) -> handler.handle(context));
        }
        for (BeanMethod<OnEnter> method : methods.find(OnEnter.class)) {
            addAction(method, (scene, action) -> {
                for (String step : method.annotation().value()) {
                    scene.onEnter(step, (context, state) -> action.handle(context));
                }
            });
        }
        for (BeanMethod<OnExpiry> method : methods.find(OnExpiry.class)) {
            addAction(method, (scene, action) -> scene.onExpiry((context, state) -> action.handle(context)));
        }
        return byBean;
    }

    void addToEveryStep(BeanMethod<?> method, Trigger trigger) {
        HandlerMethod handler = handlers.of(method, trigger, stateOf(method));
        change(method, scene -> scene.everyStep(trigger, (context, state) -> handler.handle(context)));
    }

    private void addAction(BeanMethod<?> method, BiConsumer<Scene<?>, HandlerMethod> add) {
        HandlerMethod action = HandlerMethod.ofAction(method, stateOf(method));
        change(method, scene -> add.accept(scene, action));
    }

    private void change(BeanMethod<?> method, Consumer<Scene<?>> change) {
        Scene<?> scene = sceneOf(method);
        try {
            change.accept(scene);
        } catch (SetupException unusable) {
            throw method.refuse(unusable.problem(), unusable.fix());
        }
    }

    private Class<?> stateOf(BeanMethod<?> method) {
        return sceneOf(method).definition().stateType();
    }

    private Scene<?> sceneOf(BeanMethod<?> method) {
        return byBean.computeIfAbsent(method.beanName(), bean -> {
            BotScene annotation = beans.findAnnotationOnBean(bean, BotScene.class, false);
            if (annotation == null) {
                throw method.refuse("Its bean is no scene.", "Put @BotScene on the class.");
            }
            Scene<?> scene = Scene.named(annotation.value(), annotation.state())
                    .scope(annotation.scope())
                    .expireAfter(AnnotationValues.duration(method, annotation.expireAfter(), environment));
            if (annotation.claimCommands()) {
                scene.claimCommands();
            }
            return annotation.claimPayments() ? scene.claimPayments() : scene;
        });
    }
}
