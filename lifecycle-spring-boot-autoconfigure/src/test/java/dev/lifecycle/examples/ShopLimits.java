package dev.lifecycle.examples;
import org.springframework.boot.context.properties.ConfigurationProperties;
import dev.lifecycle.spring.LifecycleConfig;
import java.util.function.Supplier;
import org.springframework.util.Assert;

public class ShopLimits {

    @ConfigurationProperties("shop")
    public record Settings(int maxItems) {
        public Settings {
            Assert.isTrue(maxItems > 0, "max-items must be positive");
        }
    }

    private final Supplier<Settings> settings;

    ShopLimits(LifecycleConfig config) {
        settings = config.bind(Settings.class);
    }

    public int maxItems() {
        return settings.get().maxItems();
    }
}
