package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.testing.ChildJvm;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.client.RestClient;

/** Runs applications in a JVM whose class path has none of the bot's modules. */
class WithoutBotTests {

    @TempDir
    Path directory;

    @EnableAutoConfiguration(excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
    static class Orders {

        public static void main(String[] arguments) {
            var context = SpringApplication.run(Orders.class, arguments);
            System.out.println("port " + context.getEnvironment().getProperty("local.server.port"));
        }

        @LifecycleHandler("order.placed")
        void placed(String order) {}
    }

    static class Commands {

        @OnCommand
        String ping() {
            return "pong";
        }
    }

    @Test
    void theApplicationStartsAndTheEndpointListsTheHandlersOfTheBus() {
        try (ChildJvm application = launch("--lifecycle.cluster.enabled=true")) {
            URI actuator = URI.create("http://127.0.0.1:" + application.awaitLine("port ") + "/actuator/");

            assertThat(get(actuator.resolve("lifecycle"))).contains("order.placed", "\"adapters\":[]");
            assertThat(get(actuator.resolve("health"))).contains("UP");
        }
    }

    @Test
    void aCommandStopsTheStartAndNamesTheStarterToUse() {
        try (ChildJvm application = launch("--spring.main.sources=" + Commands.class.getName())) {
            assertThat(application.awaitExit()).isNotZero();

            assertThat(String.join("\n", application.printed("")))
                    .contains("@OnCommand method", "ping", "has only the bus", "lifecycle-spring-boot-starter");
        }
    }

    private static String get(URI url) {
        return RestClient.create().get().uri(url).retrieve().body(String.class);
    }

    private ChildJvm launch(String argument) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*lifecycle-(bot|telegram|kafka|test)\\b.*"))
                .collect(Collectors.joining(File.pathSeparator));
        return new ChildJvm(
                directory,
                List.of(
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        Orders.class.getName(),
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--management.endpoints.web.exposure.include=lifecycle,health",
                        argument));
    }
}
