package dev.lifecycle.spring.bus;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/** Hooks into the destruction of a bean that is not ours. */
final class Destruction {

    private Destruction() {}

    /**
     * Runs the action before that bean is destroyed. When the whole context is, such actions run before any bean that
     * exists by now is destroyed, the latest first.
     */
    static void before(ConfigurableApplicationContext context, String beanName, DisposableBean action) {
        if (context.getBeanFactory() instanceof DefaultSingletonBeanRegistry singletons) {
            String name = actionOf(beanName);
            singletons.registerDisposableBean(name, action);
            singletons.registerDependentBean(beanName, name);
        }
    }

    /** Has Spring destroy its executors before it runs that bean's action. Some wait for their tasks only then. */
    static void afterExecutors(ConfigurableApplicationContext context, String beanName) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        for (String name : beans.getSingletonNames()) {
            Object bean = beans.getSingleton(name);
            if (bean instanceof ExecutorConfigurationSupport || bean instanceof SimpleAsyncTaskExecutor) {
                beans.registerDependentBean(actionOf(beanName), name);
            }
        }
    }

    private static String actionOf(String beanName) {
        return beanName + "#lifecycleHandlers";
    }
}
