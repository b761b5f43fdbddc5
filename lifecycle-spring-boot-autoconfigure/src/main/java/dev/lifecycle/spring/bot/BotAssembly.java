package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.i18n.LanguageResolver;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.spring.BotCustomizer;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Configures a bot from the application's beans. */
record BotAssembly(BotAnnotations annotated, ConfigurableListableBeanFactory beans) implements BotCustomizer {

    @Override
    public void customize(Bot bot) {
        beans.getBeanProvider(SessionStore.class).ifAvailable(bot::setSessionStore);
        beans.getBeanProvider(LanguageResolver.class).ifAvailable(bot::setLanguageResolver);
        annotated.addTo(bot);
        beans.getBeansOfType(Middleware.class).forEach((name, bean) -> bot.addMiddleware(described(name, bean)));
        beans.getBeanProvider(Runner.class).orderedStream().forEach(bot::addRunners);
        beans.getBeanProvider(BotCustomizer.class).orderedStream().forEach(customizer -> customizer.customize(bot));
    }

    /** A lambda has no name or order of its own, so its bean's stand in. */
    private Middleware described(String beanName, Middleware bean) {
        Order annotation = beans.findAnnotationOnBean(beanName, Order.class);
        int order = annotation == null ? bean.order() : annotation.value();
        return Middleware.named(
                Middleware.UNNAMED.equals(bean.name()) ? beanName : bean.name(),
                bean instanceof Ordered ordered ? ordered.getOrder() : order,
                bean);
    }
}
