package dev.lifecycle.spring.host;

import dev.lifecycle.SetupException;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Refuses an older Spring Boot before the auto-configurations fail on a class that it lacks. It therefore uses only types
 * that older versions have under the same names.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        String version = SpringBootVersion.getVersion();
        if (version != null && version.matches("[1-3]\\..*")) {
            throw new SetupException(
                    "Lifecycle needs Spring Boot 4, but this application runs on Spring Boot " + version + ".",
                    "Upgrade the application to Spring Boot 4, or use lifecycle-core or lifecycle-telegram without a "
                            + "starter.");
        }
    }
}
