package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verify;

import dev.lifecycle.bus.LifecycleBus;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

@WebMvcTest
class MockedWebSliceTests {

    @MockitoBean
    LifecycleBus bus;

    @Test
    void theControllerPublishesOnTheMock(@Autowired MockMvcTester mvc) {
        assertThat(mvc.post().uri("/orders/17/payment")).hasStatusOk();

        verify(bus).publish(new OrderPaid(17));
    }
}
