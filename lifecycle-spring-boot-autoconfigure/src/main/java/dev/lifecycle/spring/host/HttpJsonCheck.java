package dev.lifecycle.spring.host;

import dev.lifecycle.SetupException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * Stops start-up where the bot's Jackson 2 would take over the JSON of HTTP bodies. Spring prefers Jackson 3, then Jackson 2,
 * then Gson and JSON-B, so this concerns only an application that has removed Jackson 3 in favour of one of the last two.
 */
final class HttpJsonCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    private static final String PROPERTY = "spring.http.converters.preferred-json-mapper";
    private static final String WEBFLUX = "org.springframework.web.reactive.DispatcherHandler";
    private static final String MVC = "org.springframework.web.servlet.DispatcherServlet";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        ClassLoader loader = context.getClassLoader();
        if (!JsonLibraries.botBringsJackson2(loader)
                || !ClassUtils.isPresent("org.springframework.http.converter.HttpMessageConverter", loader)
                || ClassUtils.isPresent(JsonLibraries.JACKSON_3, loader)
                || hasBootModule("jackson2", "Jackson2", loader)
                || context.getEnvironment().containsProperty(PROPERTY)) {
            return;
        }
        // Boot's module for the library keeps the converters on it. Nothing does that for the reactive codecs.
        if ((hasBootModule("gson", "Gson", loader) || hasBootModule("jsonb", "Jsonb", loader))
                && !ClassUtils.isPresent(WEBFLUX, loader)) {
            return;
        }
        if (hasOwnGson(loader)) {
            throw displaced("Gson", "gson");
        }
        if (ClassUtils.isPresent(JsonLibraries.JSONB, loader)) {
            throw displaced("JSON-B", "jsonb");
        }
    }

    /**
     * Slack's SDK brings Gson too. Beside it, Gson counts as the application's choice only with Boot's module for it, or on a web server
     * that has given up Jackson 3 and has nothing else.
     */
    private static boolean hasOwnGson(@Nullable ClassLoader loader) {
        if (!ClassUtils.isPresent(JsonLibraries.GSON, loader)) {
            return false;
        }
        if (!ClassUtils.isPresent("dev.lifecycle.slack.SlackAdapter", loader)
                || hasBootModule("gson", "Gson", loader)) {
            return true;
        }
        return !ClassUtils.isPresent(JsonLibraries.JSONB, loader)
                && (ClassUtils.isPresent(WEBFLUX, loader) || ClassUtils.isPresent(MVC, loader));
    }

    private static boolean hasBootModule(String name, String classPrefix, @Nullable ClassLoader loader) {
        return ClassUtils.isPresent(
                "org.springframework.boot." + name + ".autoconfigure." + classPrefix + "AutoConfiguration", loader);
    }

    private static SetupException displaced(String library, String name) {
        return new SetupException(
                "Lifecycle's bot brings Jackson 2, which Spring prefers to " + library
                        + " for the JSON of HTTP bodies.",
                "To keep " + library + ", add spring-boot-starter-" + name + " and set " + PROPERTY + "=" + name
                        + "; WebFlux also needs a CodecCustomizer that sets its JSON codecs. To use Jackson 2, set that "
                        + "property to jackson2.");
    }
}
