package dev.lifecycle.spring.config;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.spring.LifecycleConfig;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.ConfigurableEnvironment;

/** {@link LifecycleConfig}, and the watching of {@code lifecycle.config.watch}. */
@AutoConfiguration(after = BusAutoConfiguration.class)
@ConditionalOnBean(LifecycleBus.class)
@EnableConfigurationProperties(ConfigProperties.class)
public final class ConfigAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    LifecycleConfig lifecycleConfig(ConfigurableEnvironment environment, LifecycleBus bus, Bindings bindings) {
        return new Overrides(environment, bus, bindings);
    }

    @Bean
    @ConditionalOnMissingBean
    Bindings lifecycleConfigBindings(ConfigurableEnvironment environment, ListableBeanFactory beans) {
        return new Bindings(environment, beans);
    }

    /** For a context that learns the property late, as one in a test does. */
    @Bean
    static BeanFactoryPostProcessor lifecycleWatchedFile(ConfigurableEnvironment environment) {
        return beans -> WatchedFileInstaller.install(environment);
    }

    @Bean
    @ConditionalOnMissingBean(name = "lifecycleConfigWatcher")
    Watcher lifecycleConfigWatcher(
            ConfigurableEnvironment environment, ConfigProperties properties, LifecycleBus bus, Bindings bindings) {
        return new Watcher(WatchedFileInstaller.find(environment), properties.pollInterval(), bus, bindings);
    }
}
