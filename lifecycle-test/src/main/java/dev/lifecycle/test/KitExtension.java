package dev.lifecycle.test;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.platform.commons.support.AnnotationSupport;

/** Keeps a {@link TestKit} for each test, and hands out its parts. */
final class KitExtension
        implements BeforeEachCallback, AfterEachCallback, ParameterResolver, TestExecutionExceptionHandler {

    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(KitExtension.class);

    private static final Map<Class<?>, Function<TestKit, Object>> PARAMETERS = Map.of(
            TestKit.class, kit -> kit,
            Conversation.class, TestKit::newUser,
            RecordedHooks.class, TestKit::hooks,
            FakeTelegram.class, TestKit::telegram);

    @Override
    public void beforeEach(ExtensionContext test) {
        test.getStore(NAMESPACE).put(TestKit.class, usesSpring(test) ? SpringWiring.kitFor(test) : plainKit(test));
    }

    private static TestKit plainKit(ExtensionContext test) {
        TestKit kit = TestKit.start();
        AnnotationSupport.findAnnotation(
                        test.getRequiredTestClass(), LifecycleTest.class, test.getEnclosingTestClasses())
                .ifPresent(annotation -> kit.telegram().setPrivacyMode(annotation.privacyMode()));
        return kit;
    }

    /** By name, as Spring may be missing. */
    private static boolean usesSpring(ExtensionContext test) {
        return Stream.concat(Stream.of(test.getRequiredTestClass()), test.getEnclosingTestClasses().stream())
                .flatMap(type -> AnnotationSupport.findRepeatableAnnotations(type, ExtendWith.class).stream())
                .flatMap(extensions -> Stream.of(extensions.value()))
                .anyMatch(type ->
                        type.getName().equals("org.springframework.test.context.junit.jupiter.SpringExtension"));
    }

    @Override
    public void afterEach(ExtensionContext test) {
        TestKit kit = test.getStore(NAMESPACE).remove(TestKit.class, TestKit.class);
        if (kit != null) {
            kit.close();
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
        return PARAMETERS.containsKey(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
        return requireNonNull(PARAMETERS.get(parameter.getParameter().getType()))
                .apply(kitOf(test));
    }

    @Override
    public void handleTestExecutionException(ExtensionContext test, Throwable failure) throws Throwable {
        String conversations = kitOf(test).conversations();
        if (!(failure instanceof Patience.Failure) && !conversations.isEmpty()) {
            var story = new Patience.Failure(conversations);
            story.setStackTrace(new StackTraceElement[0]);
            failure.addSuppressed(story);
        }
        throw failure;
    }

    private static TestKit kitOf(ExtensionContext test) {
        TestKit kit = test.getStore(NAMESPACE).get(TestKit.class, TestKit.class);
        if (kit == null) {
            throw new ParameterResolutionException(
                    "The kit lasts for one test: take its parts in the test method or in a @BeforeEach method");
        }
        return kit;
    }
}
