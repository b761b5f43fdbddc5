package example;

import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** Prints what Spring and Hibernate have chosen by looking at the class path. */
@SpringBootApplication
@EnableCaching
@RestController
class Application {

    private static final Customer.Address ADDRESS = new Customer.Address("E1");

    public static void main(String[] arguments) {
        var context = SpringApplication.run(Application.class, arguments);
        print("cache", context.getBean(CacheManager.class).getClass().getSimpleName());
        describeHttp(context);
        describeJsonColumn(context);
        Stream.of(context.getBeanDefinitionNames()).forEach(name -> System.out.println("bean " + name));
        System.out.println("port " + context.getEnvironment().getProperty("local.server.port"));
    }

    @PostMapping("/echo")
    Customer.Address echo(@RequestBody Customer.Address address) {
        return address;
    }

    private static void describeHttp(ApplicationContext context) {
        print(
                "converters",
                classesOf(context.getBean(RequestMappingHandlerAdapter.class).getMessageConverters()));
        print(
                "transport",
                context.getBean(ClientHttpRequestFactoryBuilder.class)
                        .build()
                        .getClass()
                        .getSimpleName());
        String echo = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/echo";
        for (RestClient.Builder builder : List.of(context.getBean(RestClient.Builder.class), RestClient.builder())) {
            RestClient client = builder.requestInterceptor((request, body, next) -> {
                        print("request", request.getHeaders() + " " + new String(body));
                        return next.execute(request, body);
                    })
                    .build();
            print("response", client.post().uri(echo).body(ADDRESS).retrieve().body(String.class));
        }
    }

    /** Adds a row, and reads it along with those that earlier runs have left. */
    private static void describeJsonColumn(ApplicationContext context) {
        context.getBean(EntityManagerFactory.class).runInTransaction(entities -> {
            var customer = new Customer();
            customer.address = ADDRESS;
            entities.persist(customer);
            print(
                    "loaded",
                    entities.createQuery("from Customer", Customer.class)
                            .getResultStream()
                            .map(row -> row.address.postCode())
                            .distinct()
                            .toList());
        });
        print(
                "stored",
                context.getBean(JdbcClient.class)
                        .sql("select address from customer")
                        .query(String.class)
                        .set());
    }

    private static List<String> classesOf(List<?> objects) {
        return objects.stream().map(object -> object.getClass().getSimpleName()).toList();
    }

    private static void print(String name, Object value) {
        System.out.println("fact " + name + " " + value);
    }
}
