package dev.lifecycle.spring.host;

import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Class names by which Spring and Hibernate detect JSON libraries. */
final class JsonLibraries {

    static final String JACKSON_3 = "tools.jackson.databind.json.JsonMapper";
    static final String GSON = "com.google.gson.Gson";
    static final String JSONB = "jakarta.json.bind.Jsonb";

    private JsonLibraries() {}

    /** Whether Jackson 2 may be there only for the bot. A class path does not tell who else asked for a jar. */
    static boolean botBringsJackson2(@Nullable ClassLoader loader) {
        return ClassUtils.isPresent("dev.lifecycle.bot.Bot", loader);
    }
}
