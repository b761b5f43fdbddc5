package dev.lifecycle.spring.events;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AssignableTypeFilter;
import org.springframework.util.ClassUtils;

/** Finds the subclasses of open event types, in the application's packages and in those of the types themselves. */
record SubtypeScanner(ApplicationContext context) implements Function<Set<Class<?>>, Collection<Class<?>>> {

    @Override
    public Collection<Class<?>> apply(Set<Class<?>> open) {
        var scanner = new ClassPathScanningCandidateComponentProvider(false, context.getEnvironment());
        scanner.setResourceLoader(context);
        Set<String> packages = new HashSet<>();
        if (AutoConfigurationPackages.has(context)) {
            packages.addAll(AutoConfigurationPackages.get(context));
        }
        for (Class<?> type : open) {
            scanner.addIncludeFilter(new AssignableTypeFilter(type));
            if (!type.getName().startsWith("org.springframework.")) {
                packages.add(type.getPackageName());
            }
        }
        return packages.stream()
                .filter(name -> !name.isEmpty() && packages.stream().noneMatch(outer -> name.startsWith(outer + ".")))
                .flatMap(name -> scanner.findCandidateComponents(name).stream())
                .<Class<?>>map(found ->
                        ClassUtils.resolveClassName(requireNonNull(found.getBeanClassName()), context.getClassLoader()))
                .toList();
    }
}
