package shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.RecordedHooks;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

@WebMvcTest
@LifecycleTest
class WebSliceTests {

    @Test
    void theControllerPublishesOnARealBus(@Autowired MockMvcTester mvc, RecordedHooks hooks) {
        assertThat(mvc.post().uri("/orders/17/payment")).hasStatusOk();

        assertThat(hooks.expect(OrderPaid.class)).isEqualTo(new OrderPaid(17));
        hooks.expectNone(String.class);
    }
}
