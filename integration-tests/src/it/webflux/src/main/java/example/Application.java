package example;

import dev.lifecycle.spring.OnCommand;
import io.netty.util.ResourceLeakDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import reactor.core.publisher.Mono;

@SpringBootApplication
class Application {

    public static void main(String[] arguments) {
        SpringApplication.run(Application.class, arguments);
        System.out.println("leak detection " + ResourceLeakDetector.getLevel());
    }

    @OnCommand
    Mono<String> order(int count, String item) {
        return Mono.fromSupplier(() -> "Ordered %d x %s".formatted(count, item));
    }
}
