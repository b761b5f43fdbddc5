package example;

import dev.lifecycle.hooks.CommandExecuted;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnCommand;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
class Application {

    public static void main(String[] arguments) {
        var context = SpringApplication.run(Application.class, arguments);
        System.out.println("limit " + context.getEnvironment().getProperty("shop.limit"));
    }

    @OnCommand
    String order(int count, String item) {
        return "Ordered %d x %s".formatted(count, item);
    }

    @LifecycleHandler
    void audit(CommandExecuted event) {
        System.out.println("executed " + event.command());
    }
}
