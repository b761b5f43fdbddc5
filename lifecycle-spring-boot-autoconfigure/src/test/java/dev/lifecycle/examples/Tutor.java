package dev.lifecycle.examples;

import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.spring.OnCommand;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

@Component
class Tutor {

    @OnCommand
    Reply rules(Sender sender) {
        Text greeting = Text.of("Welcome, ").bold(sender.name()).plain("!\n");
        return Reply.of(greeting.append(Text.markdown("Please read **the [rules](https://example.org/rules)**.")));
    }

    @OnCommand
    Flux<Text> explain(String question) {
        return askModel(question).map(Text::markdown);
    }

    private static Flux<String> askModel(String question) {
        return Flux.just("Use **", "git", " reb", "ase*", "* for `", question, "`");
    }
}
