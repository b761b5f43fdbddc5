package dev.lifecycle.benchmarks.bus;

import dev.lifecycle.spring.LifecycleHandler;

/** A handler by annotation that has no name, and so hears its parameter's class. */
public class PingClassHandlerBean {

    @LifecycleHandler
    public void on(Ping ping) {
        ping.hits++;
    }
}
