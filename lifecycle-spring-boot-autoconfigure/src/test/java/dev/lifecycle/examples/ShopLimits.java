package dev.lifecycle.examples;

import dev.lifecycle.spring.LiveProperties;
import java.util.function.Supplier;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.util.Assert;

public class ShopLimits {

    @ConfigurationProperties("shop")
    public record Settings(int maxItems) {
        public Settings {
            Assert.isTrue(maxItems > 0, "max-items must be positive");
        }
    }

    private final Supplier<Settings> settings;

    ShopLimits(LiveProperties properties) {
        settings = properties.bind(Settings.class);
    }

    public int maxItems() {
        return settings.get().maxItems();
    }
}
