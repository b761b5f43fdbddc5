package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.Runner;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/** Reads the bot's annotations once the beans exist. It does so even where there is no bot, so that mistakes show early. */
final class BotAnnotations implements SmartInitializingSingleton {

    private static final Logger log = LoggerFactory.getLogger(BotAnnotations.class);

    private final ConfigurableListableBeanFactory beans;
    private final AnnotatedPlugins plugins;
    private final AnnotatedRunners runnerMethods;
    private List<Runner> runners = List.of();

    BotAnnotations(AnnotatedMethods methods, ConfigurableListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.plugins = new AnnotatedPlugins(methods, beans, environment);
        this.runnerMethods = new AnnotatedRunners(methods, beans, environment);
    }

    @Override
    public void afterSingletonsInstantiated() {
        plugins.scan();
        runners = runnerMethods.scan();
        if (beans.getBeanNamesForType(Bot.class).length == 0) {
            warnOfIdleHandlers();
        }
    }

    void addTo(Bot bot) {
        runners.forEach(bot::addRunners);
        plugins.plugins().forEach(bot::addPlugins);
        plugins.pluginBeans().forEach(bot::addPlugins);
    }

    private void warnOfIdleHandlers() {
        List<String> idle = plugins.beanNames();
        if (!idle.isEmpty()) {
            log.warn(
                    "There is no bot, so the handlers of {} will not run. Set lifecycle.telegram.token{} to have one, "
                            + "or lifecycle.slack.token, or lifecycle.webchat.enabled=true.",
                    idle,
                    AotDetector.useGeneratedArtifacts() ? " during AOT processing too (any text will do there)" : "");
        }
    }
}
