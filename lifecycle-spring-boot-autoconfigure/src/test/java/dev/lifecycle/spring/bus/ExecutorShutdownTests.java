package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.hooks.CoreUninitComplete;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.testing.Waits;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.transaction.support.TransactionTemplate;

/** Work on Spring's executors that is still running when the application shuts down. */
class ExecutorShutdownTests extends BusContextFixture {

    static class Orders {

        @LifecycleHandler("order.check")
        void check() {
            throw new SecurityException("refused");
        }

        @LifecycleHandler(value = "order.paid", afterCommit = true)
        void receipt() {
            HEARD.add("receipt");
        }
    }

    @EnableScheduling
    static class Scheduling {}

    @ParameterizedTest
    @CsvSource({
        "taskScheduler, false",
        "taskScheduler, true",
        "applicationTaskExecutor, false",
        "applicationTaskExecutor, true"
    })
    void aRunningJobStillMeetsItsHandlers(String executorName, boolean awaitTermination) {
        shutDownDuringJob(executorName, awaitTermination, false);
    }

    /** On virtual threads Spring waits for a job only with await-termination. */
    @ParameterizedTest
    @ValueSource(strings = {"taskScheduler", "applicationTaskExecutor"})
    @EnabledForJreRange(min = JRE.JAVA_21)
    void soDoesOneOnAVirtualThread(String executorName) {
        shutDownDuringJob(executorName, true, true);
    }

    static class Mailer implements DisposableBean {

        @LifecycleHandler("mail")
        void send(Thread closer) throws ReflectiveOperationException {
            Waits.until(() -> waitsForExecutor(closer, false));
            HEARD.add("virtual: " + Thread.class.getMethod("isVirtual").invoke(Thread.currentThread()));
        }

        @LifecycleHandler
        void stopped(CoreUninitComplete complete) {
            HEARD.add("stopped");
        }

        @Override
        public void destroy() {
            HEARD.add("destroyed");
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void onVirtualThreadsTheBusDrainsBeforeItsHandlersBeansAreDestroyed() {
        onBus(
                runner.withBean(Mailer.class).withPropertyValues("spring.threads.virtual.enabled=true"),
                bus -> bus.fire("mail", Thread.currentThread()));

        assertThat(HEARD).containsExactly("virtual: true", "stopped", "destroyed");
    }

    private void shutDownDuringJob(String executorName, boolean awaitTermination, boolean virtual) {
        withTransactions()
                .withConfiguration(AutoConfigurations.of(
                        TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class))
                .withPropertyValues(
                        "spring.threads.virtual.enabled=" + virtual,
                        "spring.task.execution.mode=force",
                        "spring.task.execution.shutdown.await-termination=" + awaitTermination,
                        "spring.task.execution.shutdown.await-termination-period=30s",
                        "spring.task.scheduling.shutdown.await-termination=" + awaitTermination,
                        "spring.task.scheduling.shutdown.await-termination-period=30s")
                .withUserConfiguration(Scheduling.class)
                .withBean(Orders.class)
                .run(context -> {
                    var bus = context.getBean(LifecycleBus.class);
                    var transactions = context.getBean(TransactionTemplate.class);
                    Thread closer = Thread.currentThread();
                    var started = new CountDownLatch(1);
                    context.getBean(executorName, Executor.class).execute(() -> {
                        started.countDown();
                        Waits.until(() ->
                                virtual ? closesSimpleExecutor(closer) : waitsForExecutor(closer, awaitTermination));
                        HEARD.add(catchThrowable(() -> bus.emitOrThrow("order.check", 1))
                                .getMessage());
                        transactions.executeWithoutResult(status -> bus.fire("order.paid", 1));
                    });
                    started.await();
                });

        assertThat(HEARD).containsExactly("refused", "receipt");
        assertThat(failures).isEmpty();
    }

    private static boolean closesSimpleExecutor(Thread closer) {
        return Arrays.stream(closer.getStackTrace())
                .anyMatch(call -> call.getClassName().equals(SimpleAsyncTaskExecutor.class.getName())
                        && call.getMethodName().equals("close"));
    }

    /** Spring waits for an executor in its stop phase, or with await-termination when it destroys the bean. */
    private static boolean waitsForExecutor(Thread closer, boolean awaitTermination) {
        return awaitTermination
                ? Arrays.stream(closer.getStackTrace())
                        .anyMatch(call -> call.getMethodName().equals("awaitTermination"))
                : Arrays.stream(closer.getStackTrace())
                                .anyMatch(call -> call.getMethodName().equals("stopBeans"))
                        && closer.getState() == Thread.State.TIMED_WAITING;
    }

    @Test
    void emitOrThrowFailsForTheHandlersOfAPluginThatTheShutdownHasUnloaded() {
        onBus(runner, bus -> {
            bus.owner("Limits").on("order", HEARD::add);
            bus.on(Hooks.CORE_UNINIT_COMPLETE, complete -> {
                BusContainer.closeAtShutdown(bus.owner("Limits"));
                HEARD.add(
                        catchThrowable(() -> bus.emitOrThrow("order.check", 1)).getClass());
                HEARD.add(bus.emitOrThrow("orders", "another name"));
                HEARD.add(bus.to("Other").emitOrThrow("order.check", "another owner"));
            });
        });

        assertThat(HEARD).containsExactly(IllegalStateException.class, "another name", "another owner");
    }

    @Test
    void aCommitAfterTheBusHasClosedIsReported() {
        withTransactions().withBean(Orders.class).run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                bus.emitSync("order.paid", 1);
                bus.close();
            });
        });

        assertThat(HEARD).isEmpty();
        assertThat(failures).singleElement().asString().contains("after the bus had closed");
    }
}
