package dev.lifecycle.examples.community;

import dev.lifecycle.bot.message.Text;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.RateLimit;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

@Component
class Advisor {

    /** Any client that streams an answer in Markdown. */
    interface LanguageModel {
        Flux<String> answer(String question);
    }

    private final LanguageModel model;

    Advisor(LanguageModel model) {
        this.model = model;
    }

    @OnCommand(description = "Ask the assistant")
    @RateLimit(value = 20, per = "1h")
    Flux<Text> ask(String question) {
        return model.answer(question).map(Text::markdown);
    }
}
