package dev.lifecycle.spring.internal;

import org.springframework.core.env.Environment;

/** Actuator's own server also serves the application's router functions, which must tell its requests apart. */
public final class ManagementPort {

    private ManagementPort() {}

    /** Whether only Actuator listens on the port. */
    public static boolean is(int port, Environment environment) {
        String number = Integer.toString(port);
        return number.equals(environment.getProperty("local.management.port"))
                && !number.equals(environment.getProperty("local.server.port"));
    }
}
