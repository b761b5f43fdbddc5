package example;

import dev.lifecycle.spring.OnCommand;
import org.springframework.stereotype.Component;

@Component
class Greeter {

    @OnCommand
    String start() {
        return "Welcome! Send /help to see what I can do.";
    }

    @OnCommand(description = "Greet somebody")
    String hello(String name) {
        return "Hello, " + name + "!";
    }
}
