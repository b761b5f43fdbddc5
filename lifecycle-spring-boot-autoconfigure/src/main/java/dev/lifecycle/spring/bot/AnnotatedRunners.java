package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.StopSignal;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.BeanMethod;
import dev.lifecycle.spring.internal.PluginNames;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;

/** Turns the methods with {@link BotRunner} into runners. */
record AnnotatedRunners(AnnotatedMethods methods, ConfigurableListableBeanFactory beans, Environment environment) {

    List<Runner> scan() {
        return methods.find(BotRunner.class).stream().map(this::runnerOf).toList();
    }

    private Runner runnerOf(BeanMethod<BotRunner> method) {
        List<Class<?>> parameters = method.parameterTypes().stream()
                .<Class<?>>map(ResolvableType::toClass)
                .toList();
        if (!parameters.isEmpty() && !parameters.equals(List.of(StopSignal.class))) {
            throw method.refuse("A runner has no update to take parameters from.", "Take nothing, or a StopSignal.");
        }
        ReturnType.checkRunner(method);
        Runner once = Runner.once(PluginNames.of(beans, method.beanName()) + "." + method.name(), stop -> {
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
        return every.isEmpty() ? placed : placed.repeating(AnnotationValues.duration(method, every, environment));
    }
}
