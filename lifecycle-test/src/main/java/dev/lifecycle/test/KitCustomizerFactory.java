package dev.lifecycle.test;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Makes {@link LifecycleTest} part of a test's context, and of its key in the cache. */
final class KitCustomizerFactory implements ContextCustomizerFactory {

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        LifecycleTest annotation = TestContextAnnotationUtils.findMergedAnnotation(testClass, LifecycleTest.class);
        return annotation == null
                ? null
                : new Customizer(new SpringWiring.Settings(
                        annotation.telegram(), annotation.pacing(), annotation.privacyMode()));
    }

    private record Customizer(SpringWiring.Settings settings) implements ContextCustomizer {

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration merged) {
            new SpringWiring(context, settings).install();
        }
    }
}
