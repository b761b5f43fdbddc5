package dev.lifecycle.spring.telegram;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;
import org.springframework.util.ClassUtils;

/** Lets a native image read and write Telegram's types, any of which a handler may ask for or send. */
final class TelegramHints implements RuntimeHintsRegistrar {

    /** The Bot API's types with their builders, and the client's mix-ins and serializers for them. */
    private static final List<String> READ_BY_JACKSON = List.of(
            "classpath*:org/telegram/telegrambots/meta/api/**/*.class",
            "classpath*:dev/lifecycle/telegram/internal/client/MethodEncoder$*.class");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        var classes = new PathMatchingResourcePatternResolver(loader);
        var readers = new SimpleMetadataReaderFactory(loader);
        try {
            for (String pattern : READ_BY_JACKSON) {
                for (Resource file : classes.getResources(pattern)) {
                    String name =
                            readers.getMetadataReader(file).getClassMetadata().getClassName();
                    register(hints, ClassUtils.resolveClassName(name, loader));
                }
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException("Could not list Telegram's types", unreadable);
        }
    }

    private static void register(RuntimeHints hints, Class<?> type) {
        hints.reflection()
                .registerType(
                        type,
                        MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                        MemberCategory.INVOKE_DECLARED_METHODS,
                        MemberCategory.ACCESS_DECLARED_FIELDS);
    }
}
