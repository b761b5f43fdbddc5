package dev.lifecycle.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** This module sees all the published ones, so the rules for the whole are checked here. */
class ArchitectureTests {

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.lifecycle");

    /** The parts that any other may use. */
    private static final Set<String> SHARED = Set.of("", "time", "internal");

    /** Each part, which is a package directly under {@code dev.lifecycle}, with the others that it may use. */
    private static final Map<String, Set<String>> MAY_USE = Map.ofEntries(
            Map.entry("", Set.of()),
            Map.entry("time", Set.of()),
            Map.entry("internal", Set.of()),
            Map.entry("bus", Set.of()),
            Map.entry("hooks", Set.of("bus")),
            Map.entry("database", Set.of("bus", "hooks")),
            Map.entry("queue", Set.of("bus", "hooks", "database")),
            Map.entry("events", Set.of("bus", "database", "queue")),
            Map.entry("bot", Set.of("bus", "hooks", "database", "queue")),
            Map.entry("storage", Set.of("bus", "hooks", "database", "queue", "bot")),
            Map.entry("telegram", Set.of("bus", "hooks", "bot")),
            Map.entry("slack", Set.of("bus", "hooks", "bot")),
            Map.entry("kafka", Set.of("bus", "hooks", "database", "queue", "bot")),
            Map.entry("test", Set.of("bus", "hooks", "bot", "storage")),
            Map.entry("webchat", Set.of("bus", "hooks", "bot")),
            Map.entry(
                    "spring",
                    Set.of(
                            "bus",
                            "hooks",
                            "database",
                            "queue",
                            "events",
                            "bot",
                            "storage",
                            "telegram",
                            "slack",
                            "kafka",
                            "webchat")));

    private static final Pattern READS_THE_TIME = Pattern.compile("java\\.lang\\.System\\.currentTimeMillis\\(\\)"
            + "|java\\.time\\.\\w+\\.now\\((java\\.time\\.ZoneId)?\\)"
            + "|java\\.time\\.(Clock|InstantSource)\\.system.*"
            + "|java\\.util\\.Date\\.<init>\\(\\)");

    @Test
    void dependenciesPointOneWay() {
        assertThat(CLASSES).map(ArchitectureTests::partOf).hasSameElementsAs(MAY_USE.keySet());
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> !mayUse(use.getOriginClass(), use.getTargetClass()))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    /** Within a part, an entry point and the internal package that implements it refer to each other. */
    @ParameterizedTest
    @CsvSource({"dev.lifecycle.(*)..", "dev.lifecycle.spring.(*).."})
    void partsFormNoCycle(String parts) {
        slices().matching(parts).should().beFreeOfCycles().check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "org.springframework.., dev.lifecycle.spring.. dev.lifecycle.test..",
        "org.apache.kafka.., dev.lifecycle.kafka.. dev.lifecycle.spring.cluster..",
        "org.springframework.kafka.., dev.lifecycle.spring.cluster..",
        "org.telegram.., dev.lifecycle.telegram.. dev.lifecycle.spring..",
        "com.slack.., dev.lifecycle.slack..",
        "okhttp3.., dev.lifecycle.slack..",
        "com.google.gson.., dev.lifecycle.slack..",
        "org.hibernate.., dev.lifecycle.spring.host.."
    })
    void aLibraryIsUsedOnlyWhereItBelongs(String library, String users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users.split(" "))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        List<String> leaks = new ArrayList<>();
        for (JavaClass type : CLASSES) {
            if (!isInternal(type) && isReachable(type)) {
                Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                        .filter(parent -> anyInternal(parent.getAllInvolvedRawTypes()))
                        .forEach(parent -> leaks.add(type.getName() + " extends " + parent.getName()));
                type.getMembers().stream()
                        .filter(member -> isVisible(member) && anyInternal(member.getAllInvolvedRawTypes()))
                        .forEach(member -> leaks.add(member.getFullName()));
            }
        }
        assertThat(leaks).isEmpty();
    }

    @Test
    void noClassNameIsUsedTwice() {
        Map<String, List<JavaClass>> byName = CLASSES.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(JavaClass::getSimpleName));

        assertThat(byName.values())
                .filteredOn(namesakes -> namesakes.size() > 1)
                .isEmpty();
    }

    /** The test kit is exempt because its fake stands for Telegram, which has a clock of its own. */
    @Test
    void onlyTheClockReadsTheTime() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.lifecycle.time..", "dev.lifecycle.test..")
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it reads the system's time",
                        (JavaAccess<?> access) -> READS_THE_TIME
                                .matcher(access.getTarget().getFullName())
                                .matches()))
                .check(CLASSES);
    }

    private static boolean mayUse(JavaClass user, JavaClass used) {
        if (!used.getName().startsWith("dev.lifecycle.")) {
            return true;
        }
        String part = partOf(used);
        return part.equals(partOf(user))
                || SHARED.contains(part)
                || MAY_USE.get(partOf(user)).contains(part);
    }

    private static String partOf(JavaClass type) {
        String[] names = type.getPackageName().split("\\.");
        return names.length > 2 ? names[2] : "";
    }

    private static boolean anyInternal(Set<JavaClass> types) {
        return types.stream().anyMatch(ArchitectureTests::isInternal);
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().matches("dev\\.lifecycle(\\..*)?\\.internal(\\..*)?");
    }

    private static boolean isReachable(JavaClass type) {
        return isVisible(type)
                && type.getEnclosingClass().map(ArchitectureTests::isReachable).orElse(true);
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
