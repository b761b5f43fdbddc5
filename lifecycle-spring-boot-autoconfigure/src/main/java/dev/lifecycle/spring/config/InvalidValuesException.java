package dev.lifecycle.spring.config;

import dev.lifecycle.internal.Failures;
import dev.lifecycle.spring.internal.Secrets;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.beans.TypeMismatchException;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.validation.BindValidationException;
import org.springframework.core.convert.ConversionException;
import org.springframework.validation.FieldError;
import org.springframework.validation.ObjectError;

/** Why properties do not fit their class, as a clause. It has no cause, because the binder's messages quote the value. */
final class InvalidValuesException extends Exception {

    private static final long serialVersionUID = 1L;

    /** Creates one that hides those values, which the class's own message may quote. */
    InvalidValuesException(BindException failure, List<String> secrets) {
        super(masked(describe(failure), secrets), null, false, false);
    }

    private static String masked(String text, List<String> secrets) {
        String masked = text;
        // The longest first, since one may hold another.
        for (String secret : secrets.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            masked = masked.replace(secret, Secrets.MASK);
        }
        return Secrets.inText(masked);
    }

    private static String describe(BindException failure) {
        Throwable innermost = failure;
        for (Throwable cause : Failures.chain(failure).toList()) {
            if (cause instanceof BindValidationException invalid) {
                String prefix = invalid.getValidationErrors().getName().toString();
                return invalid.getValidationErrors().getAllErrors().stream()
                        .map(error -> describe(prefix, error))
                        .sorted()
                        .collect(Collectors.joining(", and "));
            }
            if (cause instanceof ConversionException || cause instanceof TypeMismatchException) {
                return "%s is not a valid %s"
                        .formatted(
                                failure.getName(),
                                failure.getTarget().getType().toClass().getSimpleName());
            }
            innermost = cause;
        }
        return "%s is refused: %s".formatted(failure.getName(), innermost.getMessage());
    }

    private static String describe(String prefix, ObjectError error) {
        String name = error instanceof FieldError field
                ? prefix + "." + DataObjectPropertyName.toDashedForm(field.getField())
                : prefix;
        return name + " "
                + Objects.requireNonNullElse(error.getDefaultMessage(), "is invalid (" + error.getCode() + ")");
    }
}
