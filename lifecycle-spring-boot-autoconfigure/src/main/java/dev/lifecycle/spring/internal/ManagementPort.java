package dev.lifecycle.spring.internal;

import org.springframework.core.env.Environment;

/** Actuator's own server also serves the application's router functions, which must tell its requests apart. Thread-safe. */
public final class ManagementPort {

    private final Environment environment;

    /** Kept once it is known, as looking up a property is too slow for each request. */
    private volatile int applicationPort;

    /** Creates one, which may be before the servers have their ports. */
    public ManagementPort(Environment environment) {
        this.environment = environment;
    }

    /** Whether only Actuator listens on the port. */
    public boolean is(int port) {
        if (port == applicationPort) {
            return false;
        }
        String number = Integer.toString(port);
        if (number.equals(environment.getProperty("local.server.port"))) {
            applicationPort = port;
            return false;
        }
        return number.equals(environment.getProperty("local.management.port"));
    }
}
