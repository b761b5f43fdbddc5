package dev.lifecycle.spring.internal;

import dev.lifecycle.spring.BotPlugin;
import org.springframework.beans.factory.ListableBeanFactory;

/** Names the owner that a bean is. */
public final class PluginNames {

    private PluginNames() {}

    /** The name that its {@link BotPlugin} gives, else the bean's own. */
    public static String of(ListableBeanFactory beans, String beanName) {
        BotPlugin plugin = beans.findAnnotationOnBean(beanName, BotPlugin.class, false);
        return plugin == null || plugin.value().isBlank() ? beanName : plugin.value();
    }
}
