package dev.lifecycle.spring.internal;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;

/** Where the application's own web server listens. */
public record ServerAddress(ApplicationContext context, int port) {

    private static final String EVERY_ADDRESS = "0.0.0.0";

    /** The address that it is bound to. */
    public String host() {
        String address =
                context.getEnvironment().getProperty("server.address", "").strip();
        return address.isEmpty() ? EVERY_ADDRESS : address;
    }

    /** The application's URL on this machine, with its context path or base path and no trailing slash. */
    public String baseUrl() {
        Environment environment = context.getEnvironment();
        boolean secure = Ssl.isEnabled(
                Binder.get(environment).bind("server.ssl", Ssl.class).orElse(null));
        String pathProperty = context instanceof ReactiveWebServerApplicationContext
                ? "spring.webflux.base-path"
                : "server.servlet.context-path";
        String path = environment.getProperty(pathProperty, "").strip().replaceAll("^/+|/+$", "");
        return (secure ? "https://" : "http://") + inUrl(host()) + ":" + port + (path.isEmpty() ? "" : "/" + path);
    }

    private static String inUrl(String host) {
        if (host.equals(EVERY_ADDRESS) || host.equals("::")) {
            return "localhost";
        }
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }
}
