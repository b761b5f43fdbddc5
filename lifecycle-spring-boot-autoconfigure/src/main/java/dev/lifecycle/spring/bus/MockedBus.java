package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.time.LifecycleClock;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.config.SingletonBeanRegistry;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver;

/**
 * Lets a test replace the bus with a mock. The application's beans get the mock. The starter's own beans, which could not
 * work on one, get a real bus that nothing else is injected with. Without a mock, nothing here is installed.
 */
final class MockedBus extends ContextAnnotationAutowireCandidateResolver {

    private static final String REAL_BUS = "lifecycleBusBehindMock";

    private final BeanFactory beans;

    private MockedBus(BeanFactory beans) {
        this.beans = beans;
    }

    /** The mock that a test has registered, if any. */
    static @Nullable LifecycleBus mockIn(SingletonBeanRegistry singletons) {
        for (String name : singletons.getSingletonNames()) {
            if (singletons.containsSingleton(name)
                    && singletons.getSingleton(name) instanceof LifecycleBus bus
                    && BusEngine.isMock(bus)) {
                return bus;
            }
        }
        return null;
    }

    static void installIfMocked(ConfigurableApplicationContext context) {
        if (context.getBeanFactory() instanceof DefaultListableBeanFactory beans && mockIn(beans) != null) {
            var real = new RootBeanDefinition(
                    LifecycleBus.class,
                    () -> BusAutoConfiguration.newBus(
                            beans.getBean(BusProperties.class),
                            context.getEnvironment(),
                            beans.getBeanProvider(BusErrorHandler.class),
                            beans.getBeanProvider(LifecycleClock.class)));
            real.setAutowireCandidate(false);
            beans.registerBeanDefinition(REAL_BUS, real);
            beans.setAutowireCandidateResolver(new MockedBus(beans));
        }
    }

    /** The bus that the starter's beans use. */
    static LifecycleBus realBus(BeanFactory beans) {
        return beans.containsBean(REAL_BUS)
                ? beans.getBean(REAL_BUS, LifecycleBus.class)
                : beans.getBean(LifecycleBus.class);
    }

    @Override
    public @Nullable Object getSuggestedValue(DependencyDescriptor wanted) {
        return wanted.getDependencyType() == LifecycleBus.class
                        && wanted.getMethodParameter() != null
                        && isOurs(wanted.getMember().getDeclaringClass())
                ? realBus(beans)
                : super.getSuggestedValue(wanted);
    }

    private static boolean isOurs(Class<?> type) {
        Class<?> outermost = type.getNestHost();
        return outermost.getName().startsWith("dev.lifecycle.")
                && outermost.isAnnotationPresent(AutoConfiguration.class);
    }
}
