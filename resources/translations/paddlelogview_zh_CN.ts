<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>paddlelogview</name>
    <message>
        <source>The real cause is at {place} (marked by the user)</source>
        <translation>真正的原因在 {place}（用户标记）</translation>
    </message>
    <message>
        <source>Rank {rank} is the real cause (marked by the user)</source>
        <translation>Rank {rank} 是真正的原因（用户标记）</translation>
    </message>
    <message>
        <source>rank {rank}</source>
        <translation>rank {rank}</translation>
    </message>
    <message>
        <source>The user marked this as the real cause.</source>
        <translation>用户将此处标记为真正的原因。</translation>
    </message>
    <message>
        <source>From the logs alone, the verdict was: {headline}</source>
        <translation>仅凭日志得出的结论是：{headline}</translation>
    </message>
    <message>
        <source>The annotation in {path} is damaged, and is left as it is</source>
        <translation>{path} 中的批注已损坏，保持原样</translation>
    </message>
    <message>
        <source>Annotations are not saved yet: {reason}</source>
        <translation>批注尚未保存：{reason}</translation>
    </message>
    <message>
        <source>{path} was written by a newer paddlelogview, and is left as it is</source>
        <translation>{path} 由更新版本的 paddlelogview 写入，保持原样</translation>
    </message>
    <message>
        <source>Cannot read {path}: {reason}</source>
        <translation>无法读取 {path}：{reason}</translation>
    </message>
    <message>
        <source>The logs are still being read. Annotate them in a moment.</source>
        <translation>日志仍在读取中，请稍后再添加批注。</translation>
    </message>
    <message>
        <source>There is no text on disk to attach this annotation to.</source>
        <translation>磁盘上没有可附加此批注的文本。</translation>
    </message>
    <message>
        <source>No failure seen</source>
        <translation>未发现故障</translation>
    </message>
    <message>
        <source>Bad regular expression: {reason}</source>
        <translation>正则表达式有误：{reason}</translation>
    </message>
    <message>
        <source>This regular expression takes too long to run</source>
        <translation>此正则表达式运行时间过长</translation>
    </message>
    <message>
        <source>There are no logs in {path}</source>
        <translation>{path} 中没有日志</translation>
    </message>
    <message>
        <source>Comparing ranks reads whole logs, which a cluster does not send back</source>
        <translation>对比 rank 需要读取完整日志，而集群不会传回完整日志</translation>
    </message>
    <message>
        <source>These logs hold no line of rank {rank}.</source>
        <translation>这些日志中没有 rank {rank} 的行。</translation>
    </message>
    <message>
        <source>These logs hold no other rank to compare it with.</source>
        <translation>这些日志中没有其他 rank 可供对比。</translation>
    </message>
    <message>
        <source>No rank is suspected, so none was compared.</source>
        <translation>没有可疑的 rank，因此未作对比。</translation>
    </message>
    <message>
        <source>line {line}</source>
        <translation>第 {line} 行</translation>
    </message>
    <message>
        <source>epoch {epoch}, step {step}</source>
        <translation>第 {epoch} 轮第 {step} 步</translation>
    </message>
    <message>
        <source>epoch {epoch}</source>
        <translation>第 {epoch} 轮</translation>
    </message>
    <message>
        <source>{name} is first {value} at {place}</source>
        <translation>{name} 在{place}首次变为 {value}</translation>
    </message>
    <message>
        <source>Rank {rank} is {times}× slower by {name}</source>
        <translation>按 {name} 计，rank {rank} 慢 {times} 倍</translation>
    </message>
    <message>
        <source>Ranks {ranks} are up to {times}× slower by {name}</source>
        <translation>按 {name} 计，rank {ranks} 最多慢 {times} 倍</translation>
    </message>
    <message>
        <source>{name} is first {value} at {place}, on rank {rank}</source>
        <translation>rank {rank} 的 {name} 在{place}首次变为 {value}</translation>
    </message>
    <message>
        <source>{name} is first {value} at {place}, on ranks {ranks}</source>
        <translation>rank {ranks} 的 {name} 在{place}首次变为 {value}</translation>
    </message>
    <message>
        <source>Its last line</source>
        <translation>最后一行</translation>
    </message>
    <message>
        <source>other</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>The verdict: {headline}</source>
        <translation>结论：{headline}</translation>
    </message>
    <message>
        <source>Message: {text}</source>
        <translation>消息：{text}</translation>
    </message>
    <message>
        <source>Frame: {symbol}</source>
        <translation>栈帧：{symbol}</translation>
    </message>
    <message>
        <source>Signal: {name}</source>
        <translation>信号：{name}</translation>
    </message>
    <message>
        <source>Same process: {text}</source>
        <translation>同一进程：{text}</translation>
    </message>
    <message>
        <source>No line with: {text}</source>
        <translation>没有任何一行包含：{text}</translation>
    </message>
    <message>
        <source>The log ends there</source>
        <translation>日志到此结束</translation>
    </message>
    <message>
        <source>No training step was logged</source>
        <translation>未记录任何训练步</translation>
    </message>
    <message>
        <source>The signal came from a rank, not from the launcher</source>
        <translation>信号来自某个 rank，而非启动器</translation>
    </message>
    <message>
        <source>Version: {product} {number}</source>
        <translation>版本：{product} {number}</translation>
    </message>
    <message>
        <source>{role}; {basis}</source>
        <translation>{role}；{basis}</translation>
    </message>
    <message>
        <source>A cause</source>
        <translation>故障原因</translation>
    </message>
    <message>
        <source>A consequence of another failure</source>
        <translation>由其他故障引起</translation>
    </message>
    <message>
        <source>Not the fault</source>
        <translation>与故障无关</translation>
    </message>
    <message>
        <source>confirmed by a maintainer or a fix</source>
        <translation>已由维护者或修复确认</translation>
    </message>
    <message>
        <source>found by someone who met it</source>
        <translation>由遇到此问题的人查明</translation>
    </message>
    <message>
        <source>likely, not confirmed</source>
        <translation>可能如此，尚未确认</translation>
    </message>
    <message>
        <source>this note is of version {version}, and needs a newer paddlelogview</source>
        <translation>此笔记的版本为 {version}，需要更新版本的 paddlelogview</translation>
    </message>
    <message>
        <source>{file}:{line}: {problem}</source>
        <translation>{file}:{line}：{problem}</translation>
    </message>
    <message>
        <source>`{key}` must be a table, such as [{key}]</source>
        <translation>`{key}` 必须是表，如 [{key}]</translation>
    </message>
    <message>
        <source>a [[match]] needs `message`, `frames` or `kind`</source>
        <translation>[[match]] 需要 `message`、`frames` 或 `kind`</translation>
    </message>
    <message>
        <source>a note starts with a line of +++ and its TOML front matter</source>
        <translation>笔记应以一行 +++ 和 TOML 头部开始</translation>
    </message>
    <message>
        <source>the front matter has no closing line of +++</source>
        <translation>头部缺少结尾的 +++ 行</translation>
    </message>
    <message>
        <source>the front matter needs `version = 1`</source>
        <translation>头部需要 `version = 1`</translation>
    </message>
    <message>
        <source>`{key}` must be text or a list of texts, and not empty</source>
        <translation>`{key}` 必须是文本或文本列表，且不能为空</translation>
    </message>
    <message>
        <source>`{key}` must be one of {known}</source>
        <translation>`{key}` 必须是以下之一：{known}</translation>
    </message>
    <message>
        <source>unknown key `{key}`; use {known}</source>
        <translation>未知的键 `{key}`；可用的有 {known}</translation>
    </message>
    <message>
        <source>not valid TOML: {problem}</source>
        <translation>不是有效的 TOML：{problem}</translation>
    </message>
    <message>
        <source>the front matter needs `{key}`</source>
        <translation>头部需要 `{key}`</translation>
    </message>
    <message>
        <source>`{source}` is not an http or https address</source>
        <translation>`{source}` 不是 http 或 https 地址</translation>
    </message>
    <message>
        <source>`{pattern}` names no frame</source>
        <translation>`{pattern}` 未指明任何栈帧</translation>
    </message>
    <message>
        <source>write a version in quotes, as &quot;2.6&quot; or &quot;&gt;=2.4, &lt;2.6&quot;</source>
        <translation>版本请加引号，如 &quot;2.6&quot; 或 &quot;&gt;=2.4, &lt;2.6&quot;</translation>
    </message>
    <message>
        <source>a pattern matches one line, so it cannot hold a line break</source>
        <translation>模式只匹配一行，不能包含换行</translation>
    </message>
    <message>
        <source>`{pattern}` is too short to tell failures apart</source>
        <translation>`{pattern}` 太短，无法区分不同的故障</translation>
    </message>
    <message>
        <source>`{key}` must be true or false</source>
        <translation>`{key}` 必须是 true 或 false</translation>
    </message>
    <message>
        <source>Cannot use the Dask scheduler at {address}: {reason}</source>
        <translation>无法使用 {address} 上的 Dask 调度器：{reason}</translation>
    </message>
    <message>
        <source>The Dask workers on {host} died before they had read its logs</source>
        <translation>{host} 上的 Dask worker 在读完日志前已退出</translation>
    </message>
    <message>
        <source>the address is empty</source>
        <translation>地址为空</translation>
    </message>
    <message>
        <source>no such file or folder</source>
        <translation>没有这个文件或文件夹</translation>
    </message>
    <message>
        <source>{path}, on the Dask workers: {reason}</source>
        <translation>{path}（在 Dask worker 上）：{reason}</translation>
    </message>
    <message>
        <source>Dask worker {worker} failed: {reason}</source>
        <translation>Dask worker {worker} 失败：{reason}</translation>
    </message>
    <message>
        <source>Dask workers on {hosts} found no such logs</source>
        <translation>{hosts} 上的 Dask worker 未找到这些日志</translation>
    </message>
    <message>
        <source>Cannot read {file}: {reason}</source>
        <translation>无法读取 {file}：{reason}</translation>
    </message>
    <message>
        <source>The Dask scheduler has no workers</source>
        <translation>Dask 调度器没有 worker</translation>
    </message>
    <message>
        <source>Install paddlelogview {version} on worker {worker}</source>
        <translation>请在 worker {worker} 上安装 paddlelogview {version}</translation>
    </message>
    <message>
        <source>{who} failed first: {error}</source>
        <translation>{who} 最先失败：{error}</translation>
    </message>
    <message>
        <source>{who} failed alike: {error}</source>
        <translation>{who} 以相同方式失败：{error}</translation>
    </message>
    <message>
        <source>{who} failed: {error}</source>
        <translation>{who} 失败：{error}</translation>
    </message>
    <message>
        <source>{who} failed too, and the logs do not order the two: {error}</source>
        <translation>{who} 也失败了，日志无法判断两者先后：{error}</translation>
    </message>
    <message>
        <source>{who} failed later: {error}</source>
        <translation>{who} 随后失败：{error}</translation>
    </message>
    <message>
        <source>Same failure on all {count} ranks: {error}</source>
        <translation>全部 {count} 个 rank 出现相同故障：{error}</translation>
    </message>
    <message>
        <source>{who} failed by an error of its own: {error}</source>
        <translation>{who} 因自身错误而失败：{error}</translation>
    </message>
    <message>
        <source>{who} is reported to have ended with {how}</source>
        <translation>据报告，{who} 以 {how} 结束</translation>
    </message>
    <message>
        <source>The system reports: {message}</source>
        <translation>系统报告：{message}</translation>
    </message>
    <message>
        <source>A process</source>
        <translation>某个进程</translation>
    </message>
    <message>
        <source>{who} ended with {how}, and printed no traceback</source>
        <translation>{who} 以 {how} 结束，未打印调用栈</translation>
    </message>
    <message>
        <source>SIGKILL most often comes from the kernel when the host runs out of memory; dmesg would show it.</source>
        <translation>SIGKILL 多由内核在主机内存耗尽时发出；可查看 dmesg 确认。</translation>
    </message>
    <message>
        <source>Stalled: the logs have been still for far longer than is usual for this run</source>
        <translation>已停滞：日志静止的时间远超此任务的常态</translation>
    </message>
    <message>
        <source>No new line for {seconds} s</source>
        <translation>已有 {seconds} 秒没有新行</translation>
    </message>
    <message>
        <source>To find the rank, save `py-spy dump` of each process in the log folder.</source>
        <translation>要找出是哪个 rank，请把每个进程的 `py-spy dump` 保存到日志文件夹。</translation>
    </message>
    <message>
        <source>{who} hangs in {place}, unlike the others</source>
        <translation>{who} 卡在 {place}，与其他 rank 不同</translation>
    </message>
    <message>
        <source>{who} is waiting in {place}</source>
        <translation>{who} 正在 {place} 等待</translation>
    </message>
    <message>
        <source>Hung, not crashed: waiting in {place}</source>
        <translation>卡住而非崩溃：在 {place} 等待</translation>
    </message>
    <message>
        <source>All {count} dumped processes wait in {place}</source>
        <translation>转储的 {count} 个进程全部在 {place} 等待</translation>
    </message>
    <message>
        <source>The log ends in retries to reach a peer</source>
        <translation>日志结束时仍在重试连接对端</translation>
    </message>
    <message>
        <source>Hung waiting for data, not crashed: in {place}</source>
        <translation>因等待数据而卡住，并非崩溃：位于 {place}</translation>
    </message>
    <message>
        <source>The job had made no step for {seconds} s by then.</source>
        <translation>此时任务已有 {seconds} 秒没有推进。</translation>
    </message>
    <message>
        <source>Nothing had failed when the job was told to stop: {how}</source>
        <translation>任务被要求停止时尚无故障：{how}</translation>
    </message>
    <message>
        <source>{who} was outside the collective that the others waited in</source>
        <translation>{who} 不在其他 rank 所等待的集合通信中</translation>
    </message>
    <message>
        <source>Stopped from outside: {how}</source>
        <translation>被外部终止：{how}</translation>
    </message>
    <message>
        <source>There is no attempt {attempt}: these logs hold {count}</source>
        <translation>没有第 {attempt} 次运行：这些日志共有 {count} 次</translation>
    </message>
    <message>
        <source>{who} had the first NaN loss, at {step}</source>
        <translation>{who} 的 loss 最先变为 NaN（{step}）</translation>
    </message>
    <message>
        <source>The first NaN loss, at {step}</source>
        <translation>loss 首次为 NaN（{step}）</translation>
    </message>
    <message>
        <source>The loss turned NaN at {step}</source>
        <translation>loss 变为 NaN（{step}）</translation>
    </message>
    <message>
        <source>{who} report it at the same step, so the logs cannot tell where it arose.</source>
        <translation>{who} 在同一步报告，因此日志无法判断源头。</translation>
    </message>
    <message>
        <source>The script&apos;s own check raised later</source>
        <translation>脚本自身的检查随后才抛出异常</translation>
    </message>
    <message>
        <source>Process {pid}</source>
        <translation>进程 {pid}</translation>
    </message>
    <message>
        <source>{node}, local rank {rank}</source>
        <translation>{node} 的本地 rank {rank}</translation>
    </message>
    <message>
        <source>The launcher reports that every worker ended well</source>
        <translation>启动器报告所有 worker 均正常结束</translation>
    </message>
    <message>
        <source>The job finished with no failure</source>
        <translation>任务已完成，没有故障</translation>
    </message>
    <message>
        <source>The script reports that it has finished</source>
        <translation>脚本报告已完成</translation>
    </message>
    <message>
        <source>{who} is behind the others, at step {step}</source>
        <translation>{who} 落后于其他 rank，停在第 {step} 步</translation>
    </message>
    <message>
        <source>{who} writes nothing after this line</source>
        <translation>{who} 在此行之后再无输出</translation>
    </message>
    <message>
        <source>The order among these ranks is unproven.</source>
        <translation>这些 rank 的先后顺序无法证实。</translation>
    </message>
    <message>
        <source>{who} had enqueued fewer collectives than the others: {count}</source>
        <translation>{who} 发起的集合通信比其他 rank 少：{count}</translation>
    </message>
    <message>
        <source>{who} stalled, and its peers timed out waiting</source>
        <translation>{who} 停滞，其他 rank 等待超时</translation>
    </message>
    <message>
        <source>The culprit is not in these logs; missing ranks: {ranks}</source>
        <translation>起因不在这些日志中；缺少的 rank：{ranks}</translation>
    </message>
    <message>
        <source>{who} was still alive when its peers gave up</source>
        <translation>其他 rank 放弃等待时，{who} 仍在运行</translation>
    </message>
    <message>
        <source>This call to a parameter server failed: read serverlog.N</source>
        <translation>对参数服务器的这次调用失败：请查看 serverlog.N</translation>
    </message>
    <message>
        <source>{who} is the earliest victim by the clocks</source>
        <translation>按时间看，{who} 最早受到牵连</translation>
    </message>
    <message>
        <source>{who} finished early, and its peers lost it</source>
        <translation>{who} 提前结束，其他 rank 与它失去联系</translation>
    </message>
    <message>
        <source>{who} went silent first, and printed no error</source>
        <translation>{who} 最先停止输出，且未打印错误</translation>
    </message>
    <message>
        <source>{who} printed no error, and one of them is the likely culprit</source>
        <translation>{who} 未打印错误，起因很可能是其中之一</translation>
    </message>
    <message>
        <source>{who} is the peer that a victim names</source>
        <translation>{who} 是受牵连的 rank 所指的对端</translation>
    </message>
    <message>
        <source>{who} waited in another collective than the rest</source>
        <translation>{who} 等待的集合通信与其他 rank 不同</translation>
    </message>
    <message>
        <source>{who} printed no error, but the culprit may not be in these logs</source>
        <translation>{who} 未打印错误，但起因也可能不在这些日志中</translation>
    </message>
    <message>
        <source>All {count} ranks timed out together, which points at the network or a device</source>
        <translation>全部 {count} 个 rank 同时超时，问题可能在网络或设备</translation>
    </message>
    <message>
        <source>The culprit is not in these logs: {error}</source>
        <translation>起因不在这些日志中：{error}</translation>
    </message>
    <message>
        <source>{who} did not join the collective</source>
        <translation>{who} 未加入集合通信</translation>
    </message>
    <message>
        <source>The launcher names {who}, but it only knows whose exit it noticed first.</source>
        <translation>启动器指向 {who}，但它只知道最先察觉到谁退出。</translation>
    </message>
    <message>
        <source>{who} got a signal to stop afterwards.</source>
        <translation>{who} 随后收到停止信号。</translation>
    </message>
    <message>
        <source>The last step logged before the failure is {step}</source>
        <translation>故障前记录的最后一步是 {step}</translation>
    </message>
    <message>
        <source>The job outlived this error: {error}</source>
        <translation>任务在此错误之后仍继续运行：{error}</translation>
    </message>
    <message>
        <source>The loss had turned NaN before</source>
        <translation>此前 loss 已变为 NaN</translation>
    </message>
    <message>
        <source>The shell reports {how}</source>
        <translation>shell 报告 {how}</translation>
    </message>
    <message>
        <source>{who} lingered after its error, until the launcher stopped it</source>
        <translation>{who} 出错后未退出，直到被启动器终止</translation>
    </message>
    <message>
        <source>{who} was only stopped; this summary is not the cause</source>
        <translation>{who} 只是被终止；此摘要并非故障原因</translation>
    </message>
    <message>
        <source>The launcher names {who}</source>
        <translation>启动器指向 {who}</translation>
    </message>
    <message>
        <source>{count} processes</source>
        <translation>{count} 个进程</translation>
    </message>
    <message>
        <source>an error whose message is lost</source>
        <translation>消息已丢失的错误</translation>
    </message>
    <message>
        <source>an error</source>
        <translation>某个错误</translation>
    </message>
    <message>
        <source>exit code {code}</source>
        <translation>退出码 {code}</translation>
    </message>
    <message>
        <source>Ranks {ranks}</source>
        <translation>Rank {ranks}</translation>
    </message>
    <message>
        <source>{first} {second}</source>
        <translation>{first} {second}</translation>
    </message>
    <message>
        <source>a fatal signal</source>
        <translation>致命信号</translation>
    </message>
    <message>
        <source>{error} in {place}</source>
        <translation>{error}，位于 {place}</translation>
    </message>
    <message>
        <source>Unknown rank</source>
        <translation>未知 rank</translation>
    </message>
    <message>
        <source>Ranks {ranks} and {count} more</source>
        <translation>Rank {ranks} 及另外 {count} 个</translation>
    </message>
    <message>
        <source>PIDs {pids}</source>
        <translation>PID {pids}</translation>
    </message>
    <message>
        <source>{path} is of version {version}, but this paddlelogview reads version {known}</source>
        <translation>{path} 的版本为 {version}，但此 paddlelogview 读取的是版本 {known}</translation>
    </message>
    <message>
        <source>{path} is not valid TOML: {reason}</source>
        <translation>{path} 不是有效的 TOML：{reason}</translation>
    </message>
    <message>
        <source>{path}: an entry is left out: {reason}</source>
        <translation>{path}：已略过一个条目：{reason}</translation>
    </message>
    <message>
        <source>Name the note with letters, digits and dashes, such as nfs-stale-handle</source>
        <translation>笔记名称请使用字母、数字和短横线，如 nfs-stale-handle</translation>
    </message>
    <message>
        <source>{file} exists already; choose another name</source>
        <translation>{file} 已存在；请换一个名称</translation>
    </message>
    <message>
        <source>example {number} of `matches` does not match</source>
        <translation>`matches` 的第 {number} 个示例不匹配</translation>
    </message>
    <message>
        <source>example {number} of `rejects` matches</source>
        <translation>`rejects` 的第 {number} 个示例被匹配</translation>
    </message>
    <message>
        <source>Cannot read the notes in {folder}: {reason}</source>
        <translation>无法读取 {folder} 中的笔记：{reason}</translation>
    </message>
    <message>
        <source>{folder} holds over {limit} files; name the folder that has only the notes</source>
        <translation>{folder} 中的文件超过 {limit} 个；请指定只存放笔记的文件夹</translation>
    </message>
    <message>
        <source>{text} is not a list of numbers such as 0-3,17</source>
        <translation>{text} 不是形如 0-3,17 的数字列表</translation>
    </message>
    <message>
        <source>access token</source>
        <translation>访问令牌</translation>
    </message>
    <message>
        <source>webhook</source>
        <translation>Webhook</translation>
    </message>
    <message>
        <source>password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>private key</source>
        <translation>私钥</translation>
    </message>
    <message>
        <source>password in a URL</source>
        <translation>网址中的密码</translation>
    </message>
    <message>
        <source>token in a URL</source>
        <translation>网址中的令牌</translation>
    </message>
    <message>
        <source>{path}: a report&apos;s name must end in .html, .md or .json</source>
        <translation>{path}：报告的文件名必须以 .html、.md 或 .json 结尾</translation>
    </message>
    <message>
        <source>{path} is one of the run&apos;s own files; choose another name</source>
        <translation>{path} 是此任务自己的文件；请换一个名称</translation>
    </message>
    <message>
        <source>{path}: {name} takes {expected}</source>
        <translation>{path}：{name} 的取值应为 {expected}</translation>
    </message>
    <message>
        <source>{path} is for a newer paddlelogview, so it is neither used nor changed</source>
        <translation>{path} 属于更新版本的 paddlelogview，因此既不使用也不修改</translation>
    </message>
    <message>
        <source>{path} is damaged: {reason}</source>
        <translation>{path} 已损坏：{reason}</translation>
    </message>
    <message>
        <source>{path}: there is no setting called {name}</source>
        <translation>{path}：没有名为 {name} 的设置</translation>
    </message>
    <message>
        <source>an archive inside {count} others</source>
        <translation>嵌套了 {count} 层的压缩包</translation>
    </message>
    <message>
        <source>{name} was not read to its end: {reason}</source>
        <translation>{name} 未能读完：{reason}</translation>
    </message>
    <message>
        <source>it is cut off</source>
        <translation>文件不完整</translation>
    </message>
    <message>
        <source>it is damaged</source>
        <translation>文件已损坏</translation>
    </message>
    <message>
        <source>it needs a password</source>
        <translation>需要密码</translation>
    </message>
    <message>
        <source>unpacking stopped after {count} files</source>
        <translation>解压 {count} 个文件后停止</translation>
    </message>
    <message>
        <source>too many levels of folders</source>
        <translation>文件夹层级过多</translation>
    </message>
    <message>
        <source>unpacking stops at {limit} GB; unpack it yourself</source>
        <translation>解压上限为 {limit} GB；请自行解压</translation>
    </message>
    <message>
        <source>a link that leads nowhere</source>
        <translation>失效的链接</translation>
    </message>
    <message>
        <source>a pipe, socket or device</source>
        <translation>管道、套接字或设备</translation>
    </message>
    <message>
        <source>There are no logs in {paths}</source>
        <translation>{paths} 中没有日志</translation>
    </message>
    <message>
        <source>{name} needs a converted copy, which cannot be written: {reason}</source>
        <translation>{name} 需要转换后的副本，但无法写入：{reason}</translation>
    </message>
    <message>
        <source>{name} was damaged by pasting and is shown repaired; line numbers count the repaired lines</source>
        <translation>{name} 在粘贴时受损，现显示修复后的内容；行号按修复后的行计算</translation>
    </message>
    <message>
        <source>{name} is not UTF-8 and is larger than {limit} GB; convert it first</source>
        <translation>{name} 不是 UTF-8 且大于 {limit} GB；请先转换编码</translation>
    </message>
    <message>
        <source>{name} was not read: {reason}</source>
        <translation>未读取 {name}：{reason}</translation>
    </message>
    <message>
        <source>a link to {name}</source>
        <translation>指向 {name} 的链接</translation>
    </message>
    <message>
        <source>more than {limit} files; open a folder further down</source>
        <translation>文件超过 {limit} 个；请打开下一级文件夹</translation>
    </message>
    <message>
        <source>The search stopped at {entries} files or {depth} levels; open a folder further down</source>
        <translation>查找在达到 {entries} 个文件或 {depth} 层时停止；请打开下一级文件夹</translation>
    </message>
    <message>
        <source>No file here looks like a log. To read one anyway, open it by its own name.</source>
        <translation>这里没有像日志的文件。如仍要读取，请直接打开该文件。</translation>
    </message>
    <message>
        <source>an archive&apos;s copy of a file that is here</source>
        <translation>压缩包中与此处文件重复的副本</translation>
    </message>
    <message>
        <source>{reason} ({count} files)</source>
        <translation>{reason}（{count} 个文件）</translation>
    </message>
    <message>
        <source>repeats {name}</source>
        <translation>与 {name} 重复</translation>
    </message>
    <message>
        <source>{name} is empty</source>
        <translation>{name} 为空</translation>
    </message>
    <message>
        <source>{path}: no file matches</source>
        <translation>{path}：没有匹配的文件</translation>
    </message>
    <message>
        <source>{path}: no such file or folder</source>
        <translation>{path}：没有这个文件或文件夹</translation>
    </message>
    <message>
        <source>{path}: {reason}</source>
        <translation>{path}：{reason}</translation>
    </message>
    <message>
        <source>These logs are from separate runs ({names}); open one at a time for a sure verdict</source>
        <translation>这些日志来自不同的任务（{names}）；逐个打开才能得到可靠的结论</translation>
    </message>
    <message>
        <source>There are {count} runs here, and only {name} was read. Open another by its path: {others}</source>
        <translation>这里有 {count} 个任务，只读取了 {name}。可按路径打开其他任务：{others}</translation>
    </message>
    <message>
        <source>another run</source>
        <translation>另一个任务</translation>
    </message>
    <message>
        <source>Cannot keep a copy of the logs in the temporary folder: {reason}. Set TMPDIR to a folder with more room</source>
        <translation>无法在临时文件夹中保存日志副本：{reason}。请将 TMPDIR 设为空间更大的文件夹</translation>
    </message>
    <message>
        <source>a large archive; open it by its own name</source>
        <translation>较大的压缩包；请直接打开它</translation>
    </message>
    <message>
        <source>The link to {host} dropped: {reason}</source>
        <translation>与 {host} 的连接已断开：{reason}</translation>
    </message>
    <message>
        <source>Cannot reach {host}: {reason}</source>
        <translation>无法连接 {host}：{reason}</translation>
    </message>
    <message>
        <source>{path} is a URL: download it first, or pipe it in</source>
        <translation>{path} 是网址：请先下载，或通过管道传入</translation>
    </message>
    <message>
        <source>{path}: no such file or folder, and {host} is no host name</source>
        <translation>{path}：没有这个文件或文件夹，且 {host} 不是主机名</translation>
    </message>
    <message>
        <source>{hosts} names over {limit} hosts: use --cluster</source>
        <translation>{hosts} 包含超过 {limit} 台主机：请使用 --cluster</translation>
    </message>
    <message>
        <source>no answer for {seconds} seconds</source>
        <translation>{seconds} 秒无响应</translation>
    </message>
    <message>
        <source>the connection was closed</source>
        <translation>连接已关闭</translation>
    </message>
    <message>
        <source>cannot run ssh: {reason}</source>
        <translation>无法运行 ssh：{reason}</translation>
    </message>
    <message>
        <source>an archive</source>
        <translation>压缩包</translation>
    </message>
    <message>
        <source>a binary file</source>
        <translation>二进制文件</translation>
    </message>
    <message>
        <source>a checkpoint</source>
        <translation>模型检查点</translation>
    </message>
    <message>
        <source>VisualDL or TensorBoard data</source>
        <translation>VisualDL 或 TensorBoard 数据</translation>
    </message>
    <message>
        <source>a core dump</source>
        <translation>核心转储</translation>
    </message>
    <message>
        <source>source code</source>
        <translation>源代码</translation>
    </message>
    <message>
        <source>a configuration file</source>
        <translation>配置文件</translation>
    </message>
    <message>
        <source>a data file</source>
        <translation>数据文件</translation>
    </message>
    <message>
        <source>a document or report</source>
        <translation>文档或报告</translation>
    </message>
    <message>
        <source>hidden</source>
        <translation>隐藏文件</translation>
    </message>
    <message>
        <source>an archive of a kind that cannot be opened; unpack it first</source>
        <translation>不支持的压缩格式；请先解压</translation>
    </message>
    <message>
        <source>a Python environment</source>
        <translation>Python 环境</translation>
    </message>
    <message>
        <source>a link to a folder that is read already</source>
        <translation>指向已读取文件夹的链接</translation>
    </message>
    <message>
        <source>Rank {rank}</source>
        <translation>Rank {rank}</translation>
    </message>
    <message>
        <source>Launcher</source>
        <translation>启动器</translation>
    </message>
    <message>
        <source>Unnamed process</source>
        <translation>未命名进程</translation>
    </message>
    <message>
        <source>Unassigned</source>
        <translation>未归属</translation>
    </message>
    <message>
        <source>All, by time</source>
        <translation>全部（按时间）</translation>
    </message>
    <message>
        <source>PID {pid}</source>
        <translation>PID {pid}</translation>
    </message>
    <message>
        <source>Thread {tid}</source>
        <translation>线程 {tid}</translation>
    </message>
    <message>
        <source>{name} and {count} more</source>
        <translation>{name}（另有 {count} 项）</translation>
    </message>
    <message>
        <source>Pasted log</source>
        <translation>粘贴的日志</translation>
    </message>
    <message>
        <source>Demo</source>
        <translation>演示</translation>
    </message>
    <message>
        <source>Standard input</source>
        <translation>标准输入</translation>
    </message>
    <message>
        <source>Open over ssh</source>
        <translation>通过 ssh 打开</translation>
    </message>
    <message>
        <source>Host and path, such as {example}
Your own ssh settings and keys apply.</source>
        <translation>主机和路径，如 {example}
将使用你自己的 ssh 配置和密钥。</translation>
    </message>
    <message>
        <source>Open a folder of logs</source>
        <translation>打开日志文件夹</translation>
    </message>
    <message>
        <source>Open logs or archives</source>
        <translation>打开日志或压缩包</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Action</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>The text before it was repaired</source>
        <translation>修复前的文本</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>[Only the first {count:,} characters are shown.]</source>
        <translation>[仅显示前 {count:,} 个字符。]</translation>
    </message>
    <message>
        <source>About paddlelogview</source>
        <translation>关于 paddlelogview</translation>
    </message>
    <message>
        <source>Edit the settings file…</source>
        <translation>编辑设置文件…</translation>
    </message>
    <message>
        <source>The clipboard holds no text and no files.</source>
        <translation>剪贴板中没有文本或文件。</translation>
    </message>
    <message>
        <source>See which rank failed first, and why.</source>
        <translation>看清哪个 rank 最先失败，以及原因。</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>正在读取</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Search</source>
        <translation>搜索(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Go</source>
        <translation>跳转(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;Notes</source>
        <translation>笔记(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Open a folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>Open files…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Open over ssh…</source>
        <translation>通过 ssh 打开…</translation>
    </message>
    <message>
        <source>Paste a log</source>
        <translation>粘贴日志</translation>
    </message>
    <message>
        <source>Run the demo</source>
        <translation>运行演示</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Stop reading</source>
        <translation>停止读取</translation>
    </message>
    <message>
        <source>Close the run</source>
        <translation>关闭任务</translation>
    </message>
    <message>
        <source>Recent runs</source>
        <translation>最近的任务</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Encoding</source>
        <translation>编码</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Notify on failure or stall</source>
        <translation>失败或停滞时通知</translation>
    </message>
    <message>
        <source>New window</source>
        <translation>新建窗口</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Clear this list</source>
        <translation>清空列表</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>step {step}</source>
        <translation>第 {step} 步</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>Headline</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Error Message Summary</source>
        <translation>错误信息摘要</translation>
    </message>
    <message>
        <source>Explanation</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Your summary</source>
        <translation>你的总结</translation>
    </message>
    <message>
        <source>Go to</source>
        <translation>跳转</translation>
    </message>
    <message>
        <source>Go to the first failure (V)</source>
        <translation>跳转到最先发生的故障 (V)</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>That is too much to copy. The cat command writes any amount to a file.</source>
        <translation>内容过多，无法复制。cat 命令可将任意数量的行写入文件。</translation>
    </message>
    <message>
        <source>(this line is no longer on disk)</source>
        <translation>（此行已不在磁盘上）</translation>
    </message>
    <message>
        <source>Type something to filter by</source>
        <translation>请输入筛选条件</translation>
    </message>
    <message>
        <source>The range ends before it starts</source>
        <translation>范围的终点早于起点</translation>
    </message>
    <message>
        <source>The logs cannot tell which was first.</source>
        <translation>日志无法判断谁最先。</translation>
    </message>
    <message>
        <source>The same failure on several ranks points at code, data or environment, not at one machine.</source>
        <translation>多个 rank 出现相同故障，说明问题在代码、数据或环境，而不在某一台机器。</translation>
    </message>
    <message>
        <source>{who} failed first, then all {count} alike: {error}</source>
        <translation>{who} 最先失败，随后全部 {count} 个同样失败：{error}</translation>
    </message>
    <message>
        <source>{who} failed, in unknown order: {error}</source>
        <translation>{who} 失败，先后不明：{error}</translation>
    </message>
    <message>
        <source>The same traceback also holds: {error}</source>
        <translation>同一调用栈中还有：{error}</translation>
    </message>
    <message>
        <source>The machine failed: {error}</source>
        <translation>机器故障：{error}</translation>
    </message>
    <message>
        <source>A worker failed, but its own error is not in these logs</source>
        <translation>某个 worker 失败，但它自身的错误不在这些日志中</translation>
    </message>
    <message>
        <source>Paddle&apos;s console shows only some workers, so another may have failed sooner: open the log folder too.</source>
        <translation>Paddle 的控制台只显示部分 worker，其他 worker 可能更早出错：请同时打开 log 文件夹。</translation>
    </message>
    <message>
        <source>Same failure on both ranks: {error}</source>
        <translation>两个 rank 出现相同故障：{error}</translation>
    </message>
    <message>
        <source>{who} and others failed alike: {error}</source>
        <translation>{who} 与其他进程出现相同故障：{error}</translation>
    </message>
    <message>
        <source>{who} was killed for running out of host memory</source>
        <translation>{who} 因主机内存不足被终止</translation>
    </message>
    <message>
        <source>Stuck at start-up, waiting for peers</source>
        <translation>卡在启动阶段，正在等待对端</translation>
    </message>
    <message>
        <source>No failure seen: the logs are empty</source>
        <translation>未发现故障：日志为空</translation>
    </message>
    <message>
        <source>The order is unproven, and the likely culprit, a parameter server, is not in these logs.</source>
        <translation>先后顺序无法证实；最可能的起因是参数服务器，但它不在这些日志中。</translation>
    </message>
    <message>
        <source>No cause in the part read so far: {error}</source>
        <translation>已读取的部分中尚未发现起因：{error}</translation>
    </message>
    <message>
        <source>{who} only lost a peer, or timed out waiting for one.</source>
        <translation>{who} 只是失去了对端，或等待对端超时。</translation>
    </message>
    <message>
        <source>{who} is a victim, not the cause: {error}</source>
        <translation>{who} 只是受到牵连，并非起因：{error}</translation>
    </message>
    <message>
        <source>A collective timed out, but the rank that waited is not in these logs</source>
        <translation>集合通信超时，但等待的 rank 不在这些日志中</translation>
    </message>
    <message>
        <source>Local rank {rank}</source>
        <translation>本地 rank {rank}</translation>
    </message>
    <message>
        <source>The error shown is another process&apos;s reaction.</source>
        <translation>所示错误是另一个进程的连带反应。</translation>
    </message>
    <message>
        <source>{who} only got the NaN from it, or lost a peer.</source>
        <translation>{who} 只是被它传入了 NaN，或与对端失联。</translation>
    </message>
    <message>
        <source>{error} in operator {name}</source>
        <translation>算子 {name} 出现 {error}</translation>
    </message>
    <message>
        <source>{name} seems damaged by pasting, but is too large to repair ({size} MB or {lines} lines)</source>
        <translation>{name} 似乎在粘贴时受损，但文件过大，无法修复（{size} MB 或 {lines} 行）</translation>
    </message>
    <message>
        <source>it keeps changing</source>
        <translation>它一直在变化</translation>
    </message>
    <message>
        <source>{text} is not a level</source>
        <translation>{text} 不是日志级别</translation>
    </message>
    <message>
        <source>same stack on ranks {ranks}</source>
        <translation>rank {ranks} 的调用栈相同</translation>
    </message>
    <message>
        <source>same stack {count} times</source>
        <translation>相同的调用栈出现 {count} 次</translation>
    </message>
    <message>
        <source>repeated {count} more times</source>
        <translation>又重复 {count} 次</translation>
    </message>
    <message>
        <source>{file} was rotated or truncated here</source>
        <translation>{file} 在此处被轮转或截断</translation>
    </message>
    <message>
        <source>{count} frames, {sharing}</source>
        <translation>{count} 帧，{sharing}</translation>
    </message>
    <message>
        <source>same stack in another log</source>
        <translation>另一份日志中有相同的调用栈</translation>
    </message>
    <message>
        <source>{count} frames: {kind}</source>
        <translation>{count} 帧：{kind}</translation>
    </message>
    <message>
        <source>1 frame: {kind}</source>
        <translation>1 帧：{kind}</translation>
    </message>
    <message>
        <source>launcher</source>
        <translation>启动器</translation>
    </message>
    <message>
        <source>Line numbers are not known until the logs have been read</source>
        <translation>日志读完之前无法确定行号</translation>
    </message>
    <message>
        <source>{file} has {count} lines</source>
        <translation>{file} 共有 {count} 行</translation>
    </message>
    <message>
        <source>No single log is called {name}</source>
        <translation>没有唯一名为 {name} 的日志</translation>
    </message>
    <message>
        <source>{text} is not a time such as 04:02:33 or 12-25 04:02</source>
        <translation>{text} 不是形如 04:02:33 或 12-25 04:02 的时间</translation>
    </message>
    <message>
        <source>These logs have no times</source>
        <translation>这些日志没有时间</translation>
    </message>
    <message>
        <source>Look in:</source>
        <translation>位置：</translation>
    </message>
    <message>
        <source>Files of type:</source>
        <translation>文件类型：</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>What happened, in your own words. Reports begin with it.</source>
        <translation>用你自己的话说明发生了什么。报告将以它开头。</translation>
    </message>
    <message>
        <source>This is the real cause</source>
        <translation>这是真正的原因</translation>
    </message>
    <message>
        <source>It replaces the verdict here and in reports, marked as yours. Say why, if you like.</source>
        <translation>它将取代此处和报告中的结论，并注明由你标记。可以写下理由。</translation>
    </message>
    <message>
        <source>Comment</source>
        <translation>评论</translation>
    </message>
    <message>
        <source>It is kept with this run, and appears in reports.</source>
        <translation>它随此任务保存，并会出现在报告中。</translation>
    </message>
    <message>
        <source>Annotations are not saved</source>
        <translation>批注未保存</translation>
    </message>
    <message>
        <source>Some annotations could not be written. Free some disk space or export a report first.</source>
        <translation>部分批注无法写入。请先释放磁盘空间或导出报告。</translation>
    </message>
    <message>
        <source>Export a report</source>
        <translation>导出报告</translation>
    </message>
    <message>
        <source>Preparing the report…</source>
        <translation>正在准备报告…</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>HTML: one page with plots, to send or print</source>
        <translation>HTML：带图表的单个页面，便于发送或打印</translation>
    </message>
    <message>
        <source>Markdown: for a GitHub issue</source>
        <translation>Markdown：用于 GitHub issue</translation>
    </message>
    <message>
        <source>JSON: everything, for scripts</source>
        <translation>JSON：全部内容，供脚本使用</translation>
    </message>
    <message>
        <source>Mask passwords, keys and tokens</source>
        <translation>遮盖密码、密钥和令牌</translation>
    </message>
    <message>
        <source>Mask user names, hosts and addresses</source>
        <translation>遮盖用户名、主机和地址</translation>
    </message>
    <message>
        <source>What will be masked</source>
        <translation>将被遮盖的内容</translation>
    </message>
    <message>
        <source>Open the file</source>
        <translation>打开文件</translation>
    </message>
    <message>
        <source>Copy as Markdown</source>
        <translation>复制为 Markdown</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>user name</source>
        <translation>用户名</translation>
    </message>
    <message>
        <source>host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Save the report</source>
        <translation>保存报告</translation>
    </message>
    <message>
        <source>Saved {path}</source>
        <translation>已保存 {path}</translation>
    </message>
    <message>
        <source>Copied {count} characters of Markdown.</source>
        <translation>已复制 {count} 个字符的 Markdown。</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Becomes</source>
        <translation>替换为</translation>
    </message>
    <message>
        <source>Times</source>
        <translation>次数</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>正在保存…</translation>
    </message>
    <message>
        <source>Secrets are not masked. Take care whom you send this to.</source>
        <translation>密钥未遮盖，发送时请留意对象。</translation>
    </message>
    <message>
        <source>Values masked: {count}. Read the report before you share it.</source>
        <translation>已遮盖 {count} 个值。分享前请先通读报告。</translation>
    </message>
    <message>
        <source>Nothing in this report looks like a secret. Read it before you share it.</source>
        <translation>报告中没有疑似密钥的内容。分享前请先通读。</translation>
    </message>
    <message>
        <source>It matches this run, and comes first.</source>
        <translation>它与此任务匹配，且排在首位。</translation>
    </message>
    <message>
        <source>A cause&apos;s note needs a run that failed, and a line that training did not get past.</source>
        <translation>为故障原因写笔记，需要一个失败的任务，以及训练未能越过的一行。</translation>
    </message>
    <message>
        <source>Line {number}</source>
        <translation>第 {number} 行</translation>
    </message>
    <message>
        <source>It matches this run, after “{title}”.</source>
        <translation>它与此任务匹配，排在“{title}”之后。</translation>
    </message>
    <message>
        <source>Write a note for this failure</source>
        <translation>为此故障写笔记</translation>
    </message>
    <message>
        <source>The note&apos;s text</source>
        <translation>笔记正文</translation>
    </message>
    <message>
        <source>What the note would match</source>
        <translation>笔记将匹配的内容</translation>
    </message>
    <message>
        <source>Discard this note?</source>
        <translation>放弃此笔记？</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Save in</source>
        <translation>保存到</translation>
    </message>
    <message>
        <source>It matches nothing in this run.</source>
        <translation>它与此任务中的任何内容都不匹配。</translation>
    </message>
    <message>
        <source>Known-issue notes</source>
        <translation>已知问题笔记</translation>
    </message>
    <message>
        <source>Search the notes</source>
        <translation>搜索笔记</translation>
    </message>
    <message>
        <source>The chosen note</source>
        <translation>所选笔记</translation>
    </message>
    <message>
        <source>{shown} of {total} notes</source>
        <translation>{total} 条笔记中的 {shown} 条</translation>
    </message>
    <message>
        <source>Search titles, text, messages and frames</source>
        <translation>搜索标题、正文、消息和栈帧</translation>
    </message>
    <message>
        <source>{count} more; `paddlelogview notes check` lists them all</source>
        <translation>另有 {count} 项；`paddlelogview notes check` 可列出全部</translation>
    </message>
    <message>
        <source>No note holds all these words.</source>
        <translation>没有包含所有这些词的笔记。</translation>
    </message>
    <message>
        <source>Matches</source>
        <translation>匹配条件</translation>
    </message>
    <message>
        <source>On ranks {ranks}</source>
        <translation>出现在 rank {ranks}</translation>
    </message>
    <message>
        <source>On rank {rank}</source>
        <translation>出现在 rank {rank}</translation>
    </message>
    <message>
        <source>What matched</source>
        <translation>匹配到的内容</translation>
    </message>
    <message>
        <source>Sources</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Only: {text}</source>
        <translation>仅显示：{text}</translation>
    </message>
    <message>
        <source>Hide: {text}</source>
        <translation>隐藏：{text}</translation>
    </message>
    <message>
        <source>{level} and above</source>
        <translation>{level} 及以上</translation>
    </message>
    <message>
        <source>Host {host}</source>
        <translation>主机 {host}</translation>
    </message>
    <message>
        <source>Filters</source>
        <translation>筛选条件</translation>
    </message>
    <message>
        <source>Click to switch it off or on; right-click to edit</source>
        <translation>单击可关闭或开启；右键可编辑</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Copied {count} lines</source>
        <translation>已复制 {count} 行</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
    <message>
        <source>Copy without prefixes</source>
        <translation>复制（不含前缀）</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Bookmark</source>
        <translation>书签</translation>
    </message>
    <message>
        <source>Comment…</source>
        <translation>评论…</translation>
    </message>
    <message>
        <source>Mark as the real cause…</source>
        <translation>标记为真正的原因…</translation>
    </message>
    <message>
        <source>Write a known-issue note…</source>
        <translation>写已知问题笔记…</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Find next</source>
        <translation>查找下一个</translation>
    </message>
    <message>
        <source>Find previous</source>
        <translation>查找上一个</translation>
    </message>
    <message>
        <source>Search results</source>
        <translation>搜索结果</translation>
    </message>
    <message>
        <source>Add a filter…</source>
        <translation>添加筛选条件…</translation>
    </message>
    <message>
        <source>Hide lines like this one</source>
        <translation>隐藏类似的行</translation>
    </message>
    <message>
        <source>Show only lines like this one</source>
        <translation>仅显示类似的行</translation>
    </message>
    <message>
        <source>Remove all filters</source>
        <translation>删除所有筛选条件</translation>
    </message>
    <message>
        <source>Raw lines</source>
        <translation>原始行</translation>
    </message>
    <message>
        <source>Wrap long lines</source>
        <translation>长行自动换行</translation>
    </message>
    <message>
        <source>Show prefixes</source>
        <translation>显示前缀</translation>
    </message>
    <message>
        <source>Fold repeated lines</source>
        <translation>折叠重复的行</translation>
    </message>
    <message>
        <source>Zoom in</source>
        <translation>放大</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Usual size</source>
        <translation>默认大小</translation>
    </message>
    <message>
        <source>Go to line or time…</source>
        <translation>跳转到行或时间…</translation>
    </message>
    <message>
        <source>Next error</source>
        <translation>下一个错误</translation>
    </message>
    <message>
        <source>Previous error</source>
        <translation>上一个错误</translation>
    </message>
    <message>
        <source>Go to the start</source>
        <translation>跳转到开头</translation>
    </message>
    <message>
        <source>Go to the end and follow</source>
        <translation>跳转到末尾并跟踪</translation>
    </message>
    <message>
        <source>Marked as the real cause.</source>
        <translation>已标记为真正的原因。</translation>
    </message>
    <message>
        <source>The filters hide that line. This is the nearest one.</source>
        <translation>该行已被筛选隐藏，这是最近的一行。</translation>
    </message>
    <message>
        <source>Go to line or time</source>
        <translation>跳转到行或时间</translation>
    </message>
    <message>
        <source>Line or time</source>
        <translation>行号或时间</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Level</source>
        <translation>级别</translation>
    </message>
    <message>
        <source>Until</source>
        <translation>截至</translation>
    </message>
    <message>
        <source>Only lines with a text</source>
        <translation>仅显示含某文本的行</translation>
    </message>
    <message>
        <source>Hide lines with a text</source>
        <translation>隐藏含某文本的行</translation>
    </message>
    <message>
        <source>Ranks</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Processes (PID)</source>
        <translation>进程 (PID)</translation>
    </message>
    <message>
        <source>Threads (TID)</source>
        <translation>线程 (TID)</translation>
    </message>
    <message>
        <source>Time range</source>
        <translation>时间范围</translation>
    </message>
    <message>
        <source>Regular expression</source>
        <translation>正则表达式</translation>
    </message>
    <message>
        <source>Match case</source>
        <translation>区分大小写</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>From</source>
        <translation>起始</translation>
    </message>
    <message>
        <source>+ Filter</source>
        <translation>+ 筛选</translation>
    </message>
    <message>
        <source>Add a filter</source>
        <translation>添加筛选条件</translation>
    </message>
    <message>
        <source>Follow</source>
        <translation>跟踪</translation>
    </message>
    <message>
        <source>Follow the end (End)</source>
        <translation>跟踪末尾 (End)</translation>
    </message>
    <message>
        <source>Switch the filters off</source>
        <translation>关闭筛选</translation>
    </message>
    <message>
        <source>Filtering</source>
        <translation>正在筛选</translation>
    </message>
    <message>
        <source>blank lines</source>
        <translation>空行</translation>
    </message>
    <message>
        <source>Raw</source>
        <translation>原始</translation>
    </message>
    <message>
        <source>Wrap</source>
        <translation>换行</translation>
    </message>
    <message>
        <source>Nothing found within the filters</source>
        <translation>筛选范围内未找到</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>正在搜索…</translation>
    </message>
    <message>
        <source>Nothing found</source>
        <translation>未找到</translation>
    </message>
    <message>
        <source>There are no errors in these lines</source>
        <translation>这些行中没有错误</translation>
    </message>
    <message>
        <source>{count} found</source>
        <translation>找到 {count} 处</translation>
    </message>
    <message>
        <source>{here} here, {count} in all</source>
        <translation>此处 {here}，共 {count}</translation>
    </message>
    <message>
        <source>The search went round the end of the log</source>
        <translation>搜索已越过日志末尾，从另一端继续</translation>
    </message>
    <message>
        <source>first failure</source>
        <translation>最先失败</translation>
    </message>
    <message>
        <source>[note]</source>
        <translation>[笔记]</translation>
    </message>
    <message>
        <source>show {size} KB more</source>
        <translation>再显示 {size} KB</translation>
    </message>
    <message>
        <source>Reading the logs…</source>
        <translation>正在读取日志…</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>No lines match</source>
        <translation>没有符合条件的行</translation>
    </message>
    <message>
        <source>No lines yet</source>
        <translation>暂无日志行</translation>
    </message>
    <message>
        <source>{count} new lines</source>
        <translation>{count} 个新行</translation>
    </message>
    <message>
        <source>1 new line</source>
        <translation>1 个新行</translation>
    </message>
    <message>
        <source>Click a line first</source>
        <translation>请先单击一行</translation>
    </message>
    <message>
        <source>There are no lines to go to</source>
        <translation>没有可跳转的行</translation>
    </message>
    <message>
        <source>Hits by rank</source>
        <translation>各 rank 的命中数</translation>
    </message>
    <message>
        <source>Lines of context</source>
        <translation>上下文行数</translation>
    </message>
    <message>
        <source>Close the results</source>
        <translation>关闭结果</translation>
    </message>
    <message>
        <source>All: {count}</source>
        <translation>全部：{count}</translation>
    </message>
    <message>
        <source>No rank: {count}</source>
        <translation>无 rank：{count}</translation>
    </message>
    <message>
        <source>Rank {rank}: {count}</source>
        <translation>Rank {rank}：{count}</translation>
    </message>
    <message>
        <source>Search all ranks  ( / )</source>
        <translation>搜索所有 rank（/）</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Earlier searches</source>
        <translation>搜索历史</translation>
    </message>
    <message>
        <source>No earlier searches</source>
        <translation>没有搜索历史</translation>
    </message>
    <message>
        <source>Rank of this pane</source>
        <translation>此窗格的 rank</translation>
    </message>
    <message>
        <source>Add a rank</source>
        <translation>添加 rank</translation>
    </message>
    <message>
        <source>Close this pane</source>
        <translation>关闭此窗格</translation>
    </message>
    <message>
        <source>Real cause</source>
        <translation>真正的原因</translation>
    </message>
    <message>
        <source>attempt {number}</source>
        <translation>第 {number} 次运行</translation>
    </message>
    <message>
        <source>not saved yet</source>
        <translation>尚未保存</translation>
    </message>
    <message>
        <source>Its line is no longer in the logs.</source>
        <translation>它所在的行已不在日志中。</translation>
    </message>
    <message>
        <source>Nothing yet. Right-click a line or a rank to bookmark it, comment, or mark the real cause.</source>
        <translation>暂无内容。右键单击某行或某个 rank，可添加书签、评论或标记真正的原因。</translation>
    </message>
    <message>
        <source>Annotations</source>
        <translation>批注</translation>
    </message>
    <message>
        <source>Summary…</source>
        <translation>总结…</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Written on earlier logs in this place.</source>
        <translation>写于此位置先前的日志上。</translation>
    </message>
    <message>
        <source>No failure in what has been read so far</source>
        <translation>已读取的部分未发现故障</translation>
    </message>
    <message>
        <source>after step {step}</source>
        <translation>第 {step} 步之后</translation>
    </message>
    <message>
        <source>Still reading. So far: {verdict}</source>
        <translation>仍在读取。目前结论：{verdict}</translation>
    </message>
    <message>
        <source>There are no log lines here</source>
        <translation>这里没有日志行</translation>
    </message>
    <message>
        <source>Waiting for the first log lines</source>
        <translation>正在等待第一批日志</translation>
    </message>
    <message>
        <source>Copy the verdict, with secrets masked</source>
        <translation>复制结论（密钥已遮盖）</translation>
    </message>
    <message>
        <source>Your summary: {text}</source>
        <translation>你的总结：{text}</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>A restart will fail the same way: change the code.</source>
        <translation>重启后仍会同样失败：请修改代码。</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Look at the samples and the reader.</source>
        <translation>请检查样本和数据读取器。</translation>
    </message>
    <message>
        <source>Environment</source>
        <translation>环境</translation>
    </message>
    <message>
        <source>Look at the libraries, drivers and disks of the machine.</source>
        <translation>请检查机器上的库、驱动和磁盘。</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>The job needs more memory than it was given.</source>
        <translation>任务所需的内存超过了分配给它的量。</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>A restart may help; if it happens again, check the links.</source>
        <translation>重启可能有效；如再次发生，请检查网络链路。</translation>
    </message>
    <message>
        <source>Hardware</source>
        <translation>硬件</translation>
    </message>
    <message>
        <source>Drain the node, and restart on another.</source>
        <translation>请下线该节点，换一个节点重启。</translation>
    </message>
    <message>
        <source>Scheduler</source>
        <translation>调度器</translation>
    </message>
    <message>
        <source>The scheduler ended the job: check its limits and submit it again.</source>
        <translation>调度器终止了任务：请检查资源限制后重新提交。</translation>
    </message>
    <message>
        <source>High confidence</source>
        <translation>置信度高</translation>
    </message>
    <message>
        <source>The evidence rules out the other answers.</source>
        <translation>证据排除了其他可能。</translation>
    </message>
    <message>
        <source>Medium confidence</source>
        <translation>置信度中</translation>
    </message>
    <message>
        <source>This is the likeliest answer, but not the only one.</source>
        <translation>这是最可能的答案，但不是唯一的可能。</translation>
    </message>
    <message>
        <source>Low confidence</source>
        <translation>置信度低</translation>
    </message>
    <message>
        <source>The logs do not settle it: read the evidence.</source>
        <translation>日志不足以下定论：请查看证据。</translation>
    </message>
    <message>
        <source>(not printed)</source>
        <translation>（未打印）</translation>
    </message>
    <message>
        <source>version</source>
        <translation>版本</translation>
    </message>
    <message>
        <source>device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>environment variable</source>
        <translation>环境变量</translation>
    </message>
    <message>
        <source>setting</source>
        <translation>配置项</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Choose folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>Choose files…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>Differences from the good run</source>
        <translation>与正常任务的差异</translation>
    </message>
    <message>
        <source>The logs of a run that went well</source>
        <translation>一次正常任务的日志</translation>
    </message>
    <message>
        <source>Good run: {path}</source>
        <translation>正常任务：{path}</translation>
    </message>
    <message>
        <source>Versions and settings (good → this run)</source>
        <translation>版本和配置（正常任务 → 本任务）</translation>
    </message>
    <message>
        <source>repeated</source>
        <translation>重复</translation>
    </message>
    <message>
        <source>Choose the logs of a run that went well, to see what is new, missing or set differently.</source>
        <translation>选择一次正常任务的日志，查看新增、缺少或配置不同之处。</translation>
    </message>
    <message>
        <source>New in this run</source>
        <translation>本任务新增</translation>
    </message>
    <message>
        <source>Missing from this run</source>
        <translation>本任务缺少</translation>
    </message>
    <message>
        <source>{count} differ, {alike} alike</source>
        <translation>{count} 项不同，{alike} 项相同</translation>
    </message>
    <message>
        <source>{count} more are not listed.</source>
        <translation>另有 {count} 项未列出。</translation>
    </message>
    <message>
        <source>The run chosen as good did not end well either.</source>
        <translation>所选的“正常”任务同样没有正常结束。</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Messages that set this rank apart</source>
        <translation>使此 rank 与众不同的消息</translation>
    </message>
    <message>
        <source>Select a rank to see the messages that only it printed, or only it lacks.</source>
        <translation>选择一个 rank，查看只有它打印或只有它缺少的消息。</translation>
    </message>
    <message>
        <source>unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>interpreter</source>
        <translation>解释器</translation>
    </message>
    <message>
        <source>thread start</source>
        <translation>线程启动</translation>
    </message>
    <message>
        <source>signal handler</source>
        <translation>信号处理</translation>
    </message>
    <message>
        <source>error handling</source>
        <translation>错误处理</translation>
    </message>
    <message>
        <source>waiting</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>call glue</source>
        <translation>调用中转</translation>
    </message>
    <message>
        <source>allocator</source>
        <translation>内存分配器</translation>
    </message>
    <message>
        <source>executor</source>
        <translation>执行器</translation>
    </message>
    <message>
        <source>library</source>
        <translation>库</translation>
    </message>
    <message>
        <source>Rank {rank} against {others}</source>
        <translation>Rank {rank} 对比 {others}</translation>
    </message>
    <message>
        <source>Only it printed</source>
        <translation>只有它打印</translation>
    </message>
    <message>
        <source>Only it lacks</source>
        <translation>只有它缺少</translation>
    </message>
    <message>
        <source>Usual for the rank that logs</source>
        <translation>负责记录日志的 rank 通常如此</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Cannot be read ({count:,})</source>
        <translation>无法读取（{count:,}）</translation>
    </message>
    <message>
        <source>Skipped ({count:,})</source>
        <translation>已跳过（{count:,}）</translation>
    </message>
    <message>
        <source>Logs ({count:,})</source>
        <translation>日志（{count:,}）</translation>
    </message>
    <message>
        <source>Read for the verdict only ({count:,})</source>
        <translation>仅用于得出结论（{count:,}）</translation>
    </message>
    <message>
        <source>and {count:,} more</source>
        <translation>另有 {count:,} 项</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>已取消。</translation>
    </message>
    <message>
        <source>Write a note for this failure…</source>
        <translation>为此故障写笔记…</translation>
    </message>
    <message>
        <source>Known-issue notes…</source>
        <translation>已知问题笔记…</translation>
    </message>
    <message>
        <source>Known issue</source>
        <translation>已知问题</translation>
    </message>
    <message>
        <source>At {version}, as in the logs.</source>
        <translation>版本 {version}，与日志一致。</translation>
    </message>
    <message>
        <source>Write a note…</source>
        <translation>写笔记…</translation>
    </message>
    <message>
        <source>All notes…</source>
        <translation>全部笔记…</translation>
    </message>
    <message>
        <source>Search GitHub issues</source>
        <translation>搜索 GitHub issue</translation>
    </message>
    <message>
        <source>The logs give no version, so this is the develop branch; the line may have moved.</source>
        <translation>日志未给出版本，因此链接到 develop 分支；行号可能已变化。</translation>
    </message>
    <message>
        <source>Paddle&apos;s source</source>
        <translation>Paddle 源码</translation>
    </message>
    <message>
        <source>Also in these logs</source>
        <translation>这些日志中还有</translation>
    </message>
    <message>
        <source>No note explains this failure.</source>
        <translation>没有笔记能解释此故障。</translation>
    </message>
    <message>
        <source>This matched, but not on the first failure.</source>
        <translation>此笔记有匹配，但不在最先发生的故障上。</translation>
    </message>
    <message>
        <source>No failure seen, so there is nothing to look up.</source>
        <translation>未发现故障，无需查找。</translation>
    </message>
    <message>
        <source>Legend</source>
        <translation>图例</translation>
    </message>
    <message>
        <source>Metric</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Metric to plot</source>
        <translation>要绘制的指标</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>No numbers such as “loss: 0.5” or “lr=0.01” were found in these logs.</source>
        <translation>这些日志中没有形如“loss: 0.5”或“lr=0.01”的数值。</translation>
    </message>
    <message>
        <source>by step</source>
        <translation>按步</translation>
    </message>
    <message>
        <source>by step, counted across epochs</source>
        <translation>按步（跨轮累计）</translation>
    </message>
    <message>
        <source>by epoch</source>
        <translation>按轮</translation>
    </message>
    <message>
        <source>in the order printed</source>
        <translation>按打印顺序</translation>
    </message>
    <message>
        <source>a sample</source>
        <translation>抽样</translation>
    </message>
    <message>
        <source>ranks {ranks}</source>
        <translation>rank {ranks}</translation>
    </message>
    <message>
        <source>{count} ranks</source>
        <translation>{count} 个 rank</translation>
    </message>
    <message>
        <source>{ranks}, slow</source>
        <translation>{ranks}，较慢</translation>
    </message>
    <message>
        <source>Printed by one run only</source>
        <translation>仅一个任务打印</translation>
    </message>
    <message>
        <source>Plot of the metric by rank</source>
        <translation>各 rank 的指标曲线</translation>
    </message>
    <message>
        <source>Warnings</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>不再显示</translation>
    </message>
    <message>
        <source>{number} of {count}: next</source>
        <translation>第 {number}/{count} 条：下一条</translation>
    </message>
    <message>
        <source>{count} times</source>
        <translation>{count} 次</translation>
    </message>
    <message>
        <source>From a sample of the logs: a rare message may be listed wrongly, or missed.</source>
        <translation>基于日志抽样：罕见的消息可能被误列或遗漏。</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Arrow keys move, Enter goes to the line, + and - zoom, 0 shows all</source>
        <translation>方向键移动，Enter 跳转到对应行，+ 和 - 缩放，0 显示全部</translation>
    </message>
    <message>
        <source>Show these ranks</source>
        <translation>显示这些 rank</translation>
    </message>
    <message>
        <source>Ranks by host</source>
        <translation>按主机分组的 rank</translation>
    </message>
    <message>
        <source>Host unknown</source>
        <translation>主机未知</translation>
    </message>
    <message>
        <source>Lines: {count:,}</source>
        <translation>行数：{count:,}</translation>
    </message>
    <message>
        <source>No line states this number: it is inferred.</source>
        <translation>没有任何一行写明此编号：它是推断所得。</translation>
    </message>
    <message>
        <source>Host: {host}</source>
        <translation>主机：{host}</translation>
    </message>
    <message>
        <source>Ranks, processes and threads</source>
        <translation>Rank、进程和线程</translation>
    </message>
    <message>
        <source>{count:,} more: use a filter</source>
        <translation>另有 {count:,} 项：请使用筛选</translation>
    </message>
    <message>
        <source>No stack was printed. If the job is stuck, save a py-spy dump of each rank beside the logs.</source>
        <translation>没有打印调用栈。如果任务卡住，请把每个 rank 的 py-spy dump 保存到日志旁边。</translation>
    </message>
    <message>
        <source>Stacks</source>
        <translation>调用栈</translation>
    </message>
    <message>
        <source>Stacks, grouped across ranks</source>
        <translation>跨 rank 分组的调用栈</translation>
    </message>
    <message>
        <source>Where each of the {count} printed it</source>
        <translation>这 {count} 处各自的位置</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>By line</source>
        <translation>按行</translation>
    </message>
    <message>
        <source>Lay each log out by line number instead of by time</source>
        <translation>按行号而非时间排列每份日志</translation>
    </message>
    <message>
        <source>Nothing has been logged yet.</source>
        <translation>尚无日志。</translation>
    </message>
    <message>
        <source>By line: no times in these logs</source>
        <translation>按行：这些日志没有时间</translation>
    </message>
    <message>
        <source>errors</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>warnings</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>carried on</source>
        <translation>继续运行</translation>
    </message>
    <message>
        <source>output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>When a rank fails or stalls, the evidence appears here.</source>
        <translation>当某个 rank 失败或停滞时，证据会显示在这里。</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>依据</translation>
    </message>
    <message>
        <source>Show the text before repair</source>
        <translation>显示修复前的文本</translation>
    </message>
    <message>
        <source>Side by side</source>
        <translation>并排</translation>
    </message>
    <message>
        <source>Unmark the real cause</source>
        <translation>取消“真正的原因”标记</translation>
    </message>
    <message>
        <source>Earlier attempt</source>
        <translation>上一次运行</translation>
    </message>
    <message>
        <source>Later attempt</source>
        <translation>下一次运行</translation>
    </message>
    <message>
        <source>Copied the verdict, with secrets masked.</source>
        <translation>已复制结论（密钥已遮盖）。</translation>
    </message>
    <message>
        <source>Copied the report, with secrets masked.</source>
        <translation>已复制报告（密钥已遮盖）。</translation>
    </message>
    <message>
        <source>Reset the layout</source>
        <translation>重置布局</translation>
    </message>
    <message>
        <source>Next panel</source>
        <translation>下一个面板</translation>
    </message>
    <message>
        <source>Previous panel</source>
        <translation>上一个面板</translation>
    </message>
    <message>
        <source>This run has no two ranks to put side by side.</source>
        <translation>此任务没有两个可并排显示的 rank。</translation>
    </message>
    <message>
        <source>Compare with a good run…</source>
        <translation>与正常任务对比…</translation>
    </message>
    <message>
        <source>Export a report…</source>
        <translation>导出报告…</translation>
    </message>
    <message>
        <source>Copy the verdict</source>
        <translation>复制结论</translation>
    </message>
    <message>
        <source>Copy the report as Markdown</source>
        <translation>将报告复制为 Markdown</translation>
    </message>
    <message>
        <source>First failure</source>
        <translation>最先发生的故障</translation>
    </message>
    <message>
        <source>All ranks, by time</source>
        <translation>所有 rank（按时间）</translation>
    </message>
    <message>
        <source>Previous rank</source>
        <translation>上一个 rank</translation>
    </message>
    <message>
        <source>Next rank</source>
        <translation>下一个 rank</translation>
    </message>
    <message>
        <source>Write your own summary…</source>
        <translation>写下你的总结…</translation>
    </message>
    <message>
        <source>Select one rank first.</source>
        <translation>请先选择一个 rank。</translation>
    </message>
    <message>
        <source>Bookmark this rank</source>
        <translation>为此 rank 添加书签</translation>
    </message>
    <message>
        <source>Comment on this rank…</source>
        <translation>评论此 rank…</translation>
    </message>
    <message>
        <source>Mark this rank as the real cause…</source>
        <translation>将此 rank 标记为真正的原因…</translation>
    </message>
    <message>
        <source>Ranks panel</source>
        <translation>Rank 面板</translation>
    </message>
    <message>
        <source>Timeline and metrics</source>
        <translation>时间线和指标</translation>
    </message>
    <message>
        <source>Side panel</source>
        <translation>侧面板</translation>
    </message>
    <message>
        <source>There is no failure to go to.</source>
        <translation>没有可跳转的故障。</translation>
    </message>
    <message>
        <source>Reading has stopped: the verdict covers only what was read.</source>
        <translation>读取已停止：结论仅涵盖已读取的部分。</translation>
    </message>
    <message>
        <source>Show the original (O)</source>
        <translation>显示原文 (O)</translation>
    </message>
    <message>
        <source>Reading stopped on a bug in paddlelogview: {error}</source>
        <translation>读取因 paddlelogview 的缺陷而停止：{error}</translation>
    </message>
    <message>
        <source>Files: {files:,}    Lines: {lines:,}</source>
        <translation>文件：{files:,}    行数：{lines:,}</translation>
    </message>
    <message>
        <source>Views</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>* inferred, not stated</source>
        <translation>* 推断所得，日志中未写明</translation>
    </message>
    <message>
        <source>Fetching</source>
        <translation>正在获取</translation>
    </message>
    <message>
        <source>Reading; these are the ends of the logs</source>
        <translation>正在读取；当前显示的是日志末尾</translation>
    </message>
    <message>
        <source>cause</source>
        <translation>起因</translation>
    </message>
    <message>
        <source>silent</source>
        <translation>无声</translation>
    </message>
    <message>
        <source>victim</source>
        <translation>受牵连</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>被终止</translation>
    </message>
    <message>
        <source>fine</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Attempt</source>
        <translation>运行次数</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Save a report (Ctrl+E)</source>
        <translation>保存报告 (Ctrl+E)</translation>
    </message>
    <message>
        <source>Choose one of {count} runs</source>
        <translation>从 {count} 个任务中选择</translation>
    </message>
    <message>
        <source>● Live</source>
        <translation>● 实时</translation>
    </message>
    <message>
        <source>The logs are growing.</source>
        <translation>日志正在增长。</translation>
    </message>
    <message>
        <source>Attempt {number} of {count}</source>
        <translation>第 {number} 次运行（共 {count} 次）</translation>
    </message>
    <message>
        <source>Not following</source>
        <translation>未跟踪</translation>
    </message>
    <message>
        <source>Reload to read on (F5).</source>
        <translation>重新加载以继续读取 (F5)。</translation>
    </message>
    <message>
        <source>Ended</source>
        <translation>已结束</translation>
    </message>
    <message>
        <source>The job or its input has ended.</source>
        <translation>任务或其输入已结束。</translation>
    </message>
    <message>
        <source>Watching</source>
        <translation>监视中</translation>
    </message>
    <message>
        <source>New lines and files will appear by themselves.</source>
        <translation>新的行和文件会自动出现。</translation>
    </message>
    <message>
        <source>Opening {name}…</source>
        <translation>正在打开 {name}…</translation>
    </message>
    <message>
        <source>Or drop a folder, a file or an archive on this window.</source>
        <translation>也可以把文件夹、文件或压缩包拖到此窗口。</translation>
    </message>
</context>
</TS>
