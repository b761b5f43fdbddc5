package dev.lifecycle.spring.client;

import dev.lifecycle.internal.Baggage;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.internal.ThreadContext;
import java.util.UUID;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.task.TaskDecorator;
import reactor.core.scheduler.Schedulers;

/**
 * Keeps an asynchronous {@code client} or {@code message} handler from feeding itself, by taking its marks along to
 * Boot's executors and Reactor's schedulers. The baggage of a bot's update goes along in the same way, so that its answers
 * stay private and come from the right account. Any other task is left as it is.
 */
@AutoConfiguration
public final class HookMarksAutoConfiguration {

    /** Boot applies every decorator bean; as a fallback this one is not injected in place of the application's. */
    @Bean
    @Fallback
    @ConditionalOnMissingBean(name = "lifecycleTaskMarks")
    TaskDecorator lifecycleTaskMarks() {
        return HookMarksAutoConfiguration::carryIfMarked;
    }

    private static Runnable carryIfMarked(Runnable task) {
        boolean marked =
                HookMarks.current() != HookMarks.NONE || !Baggage.current().isEmpty();
        return marked ? ThreadContext.captureForNewWork().wrap(task) : task;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Schedulers.class)
    @Lazy(false)
    static final class ReactorSchedulers implements InitializingBean, DisposableBean {

        /** The hooks are global, and each context removes only its own. */
        private final String key = HookMarks.CONTEXT_KEY + "." + UUID.randomUUID();

        @Override
        public void afterPropertiesSet() {
            Schedulers.onScheduleHook(key, HookMarksAutoConfiguration::carryIfMarked);
        }

        @Override
        public void destroy() {
            Schedulers.resetOnScheduleHook(key);
        }
    }
}
