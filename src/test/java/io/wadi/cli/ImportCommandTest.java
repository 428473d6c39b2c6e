package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.wadi.job.Script;
import io.wadi.testing.Postgres;
import io.wadi.testing.Sql;
import io.wadi.testing.TestHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Also covers {@code wadi test} and {@code wadi check}, on the project before and after. */
class ImportCommandTest {
  private static final String QUERY =
      """
      SELECT r.id, udf.twice(r.v) AS v, d.site INTO [sql-out] FROM [hub-in] r JOIN devices d ON r.id = d.id
      SELECT id INTO alarms FROM [hub-in] WHERE v > 1
      SELECT id INTO board FROM [hub-in]
      """;

  @TempDir private Path folder;

  @Test
  void aProjectKeepsItsSettingsAndTestsButNoSecret() throws IOException {
    writeProject();
    write("asa/Test/more/testConfig.json", "{}");
    Run run = Run.of("import", folder.resolve("asa"), folder.resolve("wadi"));
    assertThat(run.out())
        .contains(
            "HUB_IN_KEY",
            "SQL_OUT_PASSWORD",
            "DEVICES_KEY",
            "ALARMS_KEY",
            "the output 'board' is Power BI",
            "'unused' is left out",
            "only the first such file");
    assertThat(folder.resolve("wadi/routes/pumps.camel.yaml"))
        .content()
        .contains(
            "consumerGroup: pumps",
            "start: now",
            "outOfOrder: 2s",
            "lateArrival: 30s",
            "orderPolicy: drop",
            "onError: retry",
            "onDuplicate: skip",
            "wadi-table:[dbo].[Pump Readings]",
            "dateFormat: yyyy-MM-dd");
    assertThat(folder.resolve("wadi/application.properties"))
        .content()
        .contains(
            "jdbc:sqlserver://plant.database.windows.net;databaseName=ops",
            "Endpoint=sb://plant.servicebus.windows.net/;SharedAccessKeyName=listen");
    assertThat(everythingWritten() + run).doesNotContain("s3cret");
    assertThat(Run.of("test", folder.resolve("wadi")).out()).contains("1 passed, 0 failed");
    assertThat(Run.of("check", folder.resolve("wadi")).err())
        .contains(
            "variable 'HUB_IN_KEY' is not set", "sql-out.password is missing, or names a variable");
  }

  @Test
  void anImportedRouteRuns() throws Exception {
    writeProject();
    Run.of("import", folder.resolve("asa"), folder.resolve("wadi"));
    Sql database = new Sql(Postgres.shared().newDatabase());
    database.execute(
        "create schema dbo", "create table dbo.\"Pump Readings\" (id text, v float, site text)");
    write("wadi/ref/2020-01-01/devices.csv", "id,site\na,north\n");
    try (TestHub hub = new TestHub("in", 1);
        TestHub alarms = new TestHub("alarms", 1)) {
      Path route = folder.resolve("wadi/routes/pumps.camel.yaml");
      Files.writeString(
          route,
          Files.readString(route)
              .replace("start: now", "start: oldest")
              .replace("lateArrival: 30s", "lateArrival: 1h"));
      write(
          "wadi/application.properties",
          String.join(
              "\n",
              "hub-in.source=" + hub.connectionString(),
              "alarms.address=" + alarms.connectionString(),
              "devices.address=",
              "sql-out.user=wadi",
              "sql-out.password=p&ss +w%rd",
              "sql-out.url=" + database.url()));
      assertThat(Run.of("check", folder.resolve("wadi"), "--connect").toString())
          .contains("No mistakes");
      hub.append(0, "{\"id\":\"a\",\"v\":2}");
      Main main = new Project(folder.resolve("wadi")).start(Postgres.freePort());
      try {
        await()
            .atMost(Duration.ofSeconds(60))
            .until(
                () ->
                    database
                        .rows("select * from dbo.\"Pump Readings\"")
                        .equals(List.of("a|4|north")));
      } finally {
        main.stop();
      }
      assertThat(alarms.bodies(0)).containsExactly("{\"id\":\"a\"}");
    }
  }

  @Test
  void sqlReferenceDataTakesItsQueryFromTheFileBesideIt() throws IOException {
    writeProject();
    write(
        "asa/Inputs/devices.json",
        "{'ScriptType':'Input','Name':'devices','Type':'Reference data','DataSourceType':'SQL Database','SqlReferenceProperties':{'User':'job'}}");
    write("asa/Inputs/devices.snapshot.sql", "SELECT id, site FROM dbo.Devices");
    Run.of("import", folder.resolve("asa"), folder.resolve("wadi"));
    assertThat(folder.resolve("wadi/routes/devices.sql"))
        .hasContent("SELECT id, site FROM dbo.Devices");
    assertThat(everythingWritten())
        .contains(
            "reference.devices.password: '#property:devices.password'",
            "devices.password={{env:DEVICES_PASSWORD}}");
  }

  @Test
  void aFailingCaseShowsTheFieldThatDiffers() throws IOException {
    writeProject();
    write("asa/Test/expected.json", "{'id':'a','v':5,'site':'north'}");
    Run run = Run.of("test", folder.resolve("asa"));
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("FAIL doubles", "sql-out:     v: expected 5, got 4");
  }

  @Test
  void whatOnlyADeploymentKnowsIsNeverGuessed() throws IOException {
    write(
        "template.json",
        """
        {'parameters': {'job': {'defaultValue': 'test'}, 'stage': {}},
         'resources': {'job': {'type': 'Microsoft.StreamAnalytics/streamingjobs', 'name': '[parameters(`job`)]', 'properties': {
          'eventsOutOfOrderMaxDelayInSeconds': '[mul(2, 30)]',
          'transformation': {'properties': {'query': 'SELECT v FROM iot JOIN rates ON 1 = 1'}},
          'inputs': [
            {'name': 'iot', 'properties': {'datasource': {'type': 'Microsoft.Devices/IotHubs', 'properties': {
              'consumerGroupName': '[toLower(parameters(`stage`))]'}}}},
            {'name': 'rates', 'properties': {'type': 'Reference', 'datasource': {'type': 'Microsoft.Storage/Blob', 'properties': {
              'pathPattern': '[concat(parameters(`stage`), `/rates.csv`)]'}}}}]}}}}
        """);
    write("parameters.json", "{'parameters': {'job': {'value': 'live'}}}");
    assertThat(Run.of("import", folder.resolve("template.json"), folder.resolve("wadi")).out())
        .contains(
            "live.camel.yaml",
            "JOB_OUT_OF_ORDER_SECONDS",
            "RATES_PATH",
            "a value of consumerGroupName");
  }

  @Test
  void aPartitionKeyOrRefreshRateThatCannotBeKeptIsListed() throws IOException {
    write(
        "job.json",
        """
        {'resources': [{'type': 'Microsoft.StreamAnalytics/streamingjobs', 'name': 'meters', 'properties': {
          'transformation': {'properties': {'query': 'SELECT v INTO alarms FROM iot JOIN rates ON 1 = 1'}},
          'inputs': [
            {'name': 'iot', 'properties': {'type': 'Stream', 'datasource': {'type': 'Microsoft.Devices/IotHubs'}}},
            {'name': 'rates', 'properties': {'type': 'Reference', 'datasource': {'type': 'Microsoft.Sql/Server/Database', 'properties': {
              'fullSnapshotQuery': 'SELECT 1 AS one', 'refreshType': 'RefreshPeriodicallyWithFull', 'refreshRate': '1.00:00:00'}}}}],
          'outputs': [
            {'name': 'alarms', 'properties': {'datasource': {'type': 'Microsoft.EventHub/EventHub', 'properties': {'partitionKey': 'site,id'}}}}]}}]}
        """);
    assertThat(Run.of("import", folder.resolve("job.json"), folder.resolve("wadi")).out())
        .contains(
            "the partition key 'site,id' of the output 'alarms'",
            "the refresh rate '1.00:00:00' of 'rates'");
  }

  @Test
  void namesThatDifferOnlyInSignsOrOtherScriptsStayApart() throws IOException {
    write(
        "job.json",
        """
        {'resources': [{'type': 'Microsoft.StreamAnalytics/streamingjobs', 'name': 'Süd 1', 'properties': {
          'transformation': {'properties': {'query':
            'SELECT v INTO [温度] FROM [hub-in] SELECT v INTO [湿度] FROM hub_in'}},
          'inputs': [
            {'name': 'hub-in', 'properties': {'type': 'Stream', 'datasource': {'type': 'Microsoft.Devices/IotHubs'}}},
            {'name': 'hub_in', 'properties': {'type': 'Stream', 'datasource': {'type': 'Microsoft.Devices/IotHubs'}}}]}}]}
        """);
    assertThat(Run.of("import", folder.resolve("job.json"), folder.resolve("wadi")).out())
        .contains("HUB_IN_CONNECTION", "HUB_IN_2_CONNECTION");
    assertThat(folder.resolve("wadi/routes/Su00fcd_1.camel.yaml"))
        .content()
        .contains("wadi-table:u6e29u5ea6", "wadi-table:u6e7fu5ea6");
  }

  @Test
  void aVisualStudioProjectIsNotNamedAfterTheQueryFileThatAllHave() throws IOException {
    write("asa/Meters.asaproj", "<Project/>");
    write("asa/Script.asaql", "SELECT v INTO o FROM i");
    assertThat(Run.of("import", folder.resolve("asa"), folder.resolve("wadi")).out())
        .contains("Meters.camel.yaml");
  }

  @Test
  void aJobIsNotOverwrittenByTheShippedRetries() throws IOException {
    write("asa/retries.asaql", "SELECT v INTO o FROM i");
    Run.of("import", folder.resolve("asa"), folder.resolve("wadi"));
    assertThat(everythingWritten()).contains("wadi-source:i", "id: retries_2");
  }

  @Test
  void theEmbeddedDatabaseIsReplacedByThePropertyThatIsNamed() throws IOException {
    write("asa/pumps.asaql", "SELECT v INTO o FROM i");
    String out = Run.of("import", folder.resolve("asa"), folder.resolve("wadi")).out();
    assertThat(everythingWritten())
        .contains(out.replaceFirst("(?s).*set (\\S+) to a server.*", "$1") + "=jdbc:h2");
  }

  @Test
  void aSubstituteStaysOutOfTheJobsTablesAndAssumptionsAreListed() throws IOException {
    write(
        "job.json",
        """
        {'resources': [{'type': 'Microsoft.StreamAnalytics/streamingjobs', 'name': '[parameters(`job`)]', 'properties': {
          'transformation': {'properties': {'query':
            'SELECT v INTO live FROM i SELECT v INTO archive FROM i SELECT v INTO readings FROM i'}},
          'outputs': [
            {'name': 'readings', 'properties': {'datasource': {'type': 'PowerBI'}}},
            {'name': 'live', 'properties': {'datasource': {'type': 'Microsoft.Sql/Server/Database', 'properties': {
              'server': 's', 'database': '[parameters(`one`)]', 'table': 'dbo.[Readings]'}}}},
            {'name': 'archive', 'properties': {'datasource': {'type': 'Microsoft.Sql/Server/Database', 'properties': {
              'server': 's', 'database': '[parameters(`other`)]', 'table': 'History'}}}}]}}]}
        """);
    assertThat(Run.of("import", folder.resolve("job.json"), folder.resolve("wadi")).out())
        .contains(
            "a new table readings_2",
            "'archive' is taken to be in the database of 'live'",
            "the job's name is not known");
  }

  @Test
  void aTemplateIsReadWithItsParametersAndChildResources() throws IOException {
    write(
        "job.json",
        """
        { // Comments are allowed.
          'parameters': {'name': {'defaultValue': 'meters'}, 'server': {}, 'key': {'defaultValue': 's3cret'}},
          'variables': {'db': '[concat(parameters(`name`), `-db`)]'},
          'resources': [
            {'type': 'Microsoft.StreamAnalytics/streamingjobs', 'name': '[parameters(`name`)]', 'properties': {
              'compatibilityLevel': '1.2', 'outputErrorPolicy': 'Drop', 'outputStartMode': 'CustomTime', 'outputStartTime': '2026-03-07T00:00:00Z',
              'transformation': {'properties': {'query': 'SELECT udf.f(v) v INTO store FROM iot JOIN rates ON 1 = 1'}},
              'functions': [{'name': 'f', 'properties': {'properties': {'inputs': [{'dataType': 'bigint'}], 'output': {'dataType': 'any'},
                'binding': {'type': 'Microsoft.StreamAnalytics/JavascriptUdf', 'properties': {'script': 'function (v) { return v; }'}}}}}],
              'inputs': [
                {'name': 'iot', 'properties': {'type': 'Stream', 'compression': {'type': 'GZip'},
                  'datasource': {'type': 'Microsoft.Devices/IotHubs', 'properties': {'sharedAccessPolicyKey': '[parameters(`key`)]'}}}},
                {'name': 'rates', 'properties': {'type': 'Reference', 'datasource': {'type': 'Microsoft.Sql/Server/Database', 'properties': {
                  'server': '[reference(`other`).fqdn]', 'database': 'r', 'authenticationMode': 'Msi', 'fullSnapshotQuery': 'SELECT 1 AS one',
                  'refreshType': 'RefreshPeriodicallyWithFull', 'refreshRate': '00:05:00'}}}}]}},
            {'type': 'Microsoft.StreamAnalytics/streamingjobs/outputs', 'name': '[format(`{0}/{1}`, parameters(`name`), `store`)]', 'properties': {
              'datasource': {'type': 'Microsoft.Sql/Server/Database', 'properties': {
                'server': '[parameters(`server`)]', 'database': '[variables(`db`)]', 'table': 'T', 'user': 'u', 'password': 's3cret'}}}}]
        }
        """);
    write(
        "job.parameters.json", "{'parameters': {'server': {'value': 'tcp:db.example.org,1433'}}}");
    Run run = Run.of("import", folder.resolve("job.json"), folder.resolve("wadi"));
    assertThat(run.out())
        .contains("IOT_CONNECTION", "RATES_SERVER")
        .doesNotContain("Not carried over");
    assertThat(everythingWritten())
        .contains(
            "jdbc:sqlserver://db.example.org:1433;databaseName=meters-db",
            "compression: gzip",
            "onError: drop",
            "2026-03-07T00:00:00Z",
            "refresh: 300s",
            "authentication: entra",
            "SELECT 1 AS one")
        .doesNotContain("s3cret");
    assertThat(
            Run.of("check", folder.resolve("wadi/routes/meters.asaql"), "--reference", "rates")
                .exitCode())
        .isZero();
  }

  @Test
  void checkReportsAllOfAQuerysMistakes() throws IOException {
    Run.of("init", folder);
    write("routes/telemetry.asaql", "SELECT UPER(a) x, SUM(b) y INTO readings FROM telemetri");
    Run run = Run.of("check", folder);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("UPPER", "needs GROUP BY", "did you mean 'telemetry'");
  }

  private void writeProject() throws IOException {
    write("asa/pumps.asaql", "\uFEFF" + QUERY);
    write(
        "asa/JobConfig.json",
        "\uFEFF{'ScriptType':'JobConfig','CompatibilityLevel':'1.2','EventsLateArrivalMaxDelayInSeconds':30,'EventsOutOfOrderMaxDelayInSeconds':2.0,'EventsOutOfOrderPolicy':'Drop','OutputErrorPolicy':'Retry'}");
    String hub =
        "'DataSourceType':'Event Hub','EventHubProperties':{'ServiceBusNamespace':'plant','EventHubName':'in','ConsumerGroupName':'pumps','SharedAccessPolicyName':'listen','SharedAccessPolicyKey':'s3cret'}}";
    write(
        "asa/Inputs/in.json", "{'ScriptType':'Input','Name':'hub-in','Type':'Data Stream'," + hub);
    write(
        "asa/Inputs/unused.json",
        "{'ScriptType':'Input','Name':'unused','Type':'Data Stream'," + hub);
    write(
        "asa/Inputs/devices.json",
        "{'ScriptType':'Input','Name':'devices','Type':'Reference data','DataSourceType':'Blob Storage','BlobReferenceProperties':{'StorageAccounts':[{'AccountName':'plant','AccountKey':'s3cret'}],'Container':'data','PathPattern':'ref/{date}/devices.csv','DateFormat':'YYYY-MM-DD'}}");
    write(
        "asa/Outputs/sql.json",
        "{'ScriptType':'Output','Name':'sql-out','DataSourceType':'SQL Database','SQLDatabaseProperties':{'Server':'plant','Database':'ops','Table':'[dbo].[Pump Readings]','User':'job','Password':'s3cret'}}");
    write("asa/Outputs/alarms.json", "{'ScriptType':'Output','Name':'alarms'," + hub);
    write(
        "asa/Outputs/board.json",
        "{'ScriptType':'Output','Name':'board','DataSourceType':'Power BI'}");
    write("asa/Functions/twice.js", "function main(v) { return v * 2; }");
    write("asa/Inputs/sample.json", "[{'id':'a','v':2},]");
    write("asa/Inputs/devices.csv", "id,site\r\na,north\r\n");
    write("asa/Test/expected.json", "{'site':'north','id':'a','V':4.0}");
    write(
        "asa/Test/testConfig.json",
        """
        {'Script': '..\\\\stale.asaql', 'TestCases': [{'Name': 'doubles',
          'Inputs': [{'InputAlias': 'hub-in', 'Type': 'Data Stream', 'FilePath': '..\\\\inputs\\\\sample.json'},
                     {'InputAlias': 'devices', 'Type': 'Reference data', 'FilePath': '../Inputs/devices.csv'}],
          'ExpectedOutputs': [{'OutputAlias': 'sql-out', 'FilePath': 'expected.json', 'Required': true},
                              {'OutputAlias': 'board', 'FilePath': 'absent.json', 'Required': false}]}]}
        """);
  }

  /** A single quote stands for a double one, and a backtick for a single one. */
  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), text.replace('\'', '"').replace('`', '\''));
  }

  private String everythingWritten() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("wadi"))) {
      return files.filter(Files::isRegularFile).map(Script::readText).collect(Collectors.joining());
    }
  }
}
