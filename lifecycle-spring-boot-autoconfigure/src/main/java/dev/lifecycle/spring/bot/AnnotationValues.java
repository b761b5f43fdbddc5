package dev.lifecycle.spring.bot;

import dev.lifecycle.spring.internal.BeanMethod;
import java.time.Duration;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;

/** Reads the values that several annotations have. */
final class AnnotationValues {

    private AnnotationValues() {}

    static Duration duration(BeanMethod<?> method, String text, Environment environment) {
        try {
            return DurationStyle.detectAndParse(
                    method.resolve(text, environment).strip());
        } catch (IllegalArgumentException malformed) {
            throw method.refuse(malformed.getMessage() + ".", "Write it as 500ms, 10s, 30m or 1d.");
        }
    }
}
